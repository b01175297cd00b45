package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"drover/backend/run"
)

var errDamaged = errors.New("the file is damaged")

func damaged(cause any) error { return fmt.Errorf("%w: %v", errDamaged, cause) }

type newerFormat int

func (n newerFormat) Error() string {
	return fmt.Sprintf("in format %d, and this Drover reads format %d", int(n), format)
}

// guard turns bbolt's reactions to a bad page, which are a panic or a fault in the mapped file, into an error.
func guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	return do()
}

// transact is View or Update, except that it leaves no lock held after a panic.
func (b *bolt) transact(writable bool, do func(*bbolt.Tx) error) error {
	if headers, err := b.headers(); err == nil && len(headers) == 0 {
		return damaged("its headers were overwritten")
	}
	return guard(func() error {
		tx, err := b.Begin(writable)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // it is over if it was committed
		if err := do(tx); err != nil || !writable {
			return err
		}
		return tx.Commit()
	})
}

// sound returns a bucket that is safe to go through. On a small one that was zeroed, a cursor's first step never ends,
// whereas a search panics.
func sound(bucket *bbolt.Bucket) *bbolt.Bucket {
	bucket.Get([]byte{0})
	return bucket
}

// maxNesting is how deep buckets lie: the logs, a chat, a run.
const maxNesting = 3

// walk visits every key under a bucket, and reads no value.
func walk(bucket *bbolt.Bucket, depth int) error {
	var last []byte
	return sound(bucket).ForEach(func(key, value []byte) error {
		if len(key) > bbolt.MaxKeySize || int64(len(value)) > bucket.Tx().Size() || bytes.Compare(key, last) <= 0 || value == nil && depth == 0 {
			return damaged("a key is out of place")
		}
		if last = key; value != nil {
			return nil
		}
		return walk(bucket.Bucket(key), depth-1)
	})
}

// Whole reports whether a chat's logs lack no event, and no run that they name.
func Whole(chat string, logs map[string][]run.Event) bool {
	for _, log := range logs {
		for i, event := range log {
			named := ""
			switch body := event.Body.(type) {
			case run.CallStarted:
				named = body.Run
			case run.Detached:
				named = body.Run
			}
			if event.Seq != i+1 || named != "" && len(logs[named]) == 0 {
				return false
			}
		}
	}
	return len(logs[chat]) > 0
}

// inspect reads the few pages that opening the file depends on. It takes the same time whatever the file holds.
func inspect(path string) (stale, outdated bool, err error) {
	db, err := openToRead(path)
	if err != nil {
		return false, false, err
	}
	defer db.Close()
	err = db.transact(false, func(tx *bbolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		switch found, _ := strconv.Atoi(string(meta.Get(formatKey))); {
		case found > format:
			return newerFormat(found)
		case found < 1:
			return damaged("it names no format")
		}
		stale, outdated = meta.Get(staleKey) != nil, tx.Bucket(notesBucket) == nil && tx.Bucket(textsBucket) == nil
		buckets := [][]byte{headsBucket, logsBucket, grantsBucket}
		if !outdated {
			buckets = append(buckets, notesBucket, textsBucket)
		}
		for _, name := range buckets {
			sound(tx.Bucket(name))
		}
		return db.checkPages()
	})
	return stale, outdated, err
}

// openToRead does not load the list of free pages, so it cannot panic.
func openToRead(path string) (*bolt, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	if info.Size() == 0 {
		return nil, damaged("it is empty")
	}
	db, err := openDB(path, true)
	if errors.Is(err, berrors.ErrInvalid) || errors.Is(err, berrors.ErrChecksum) || err != nil && strings.HasPrefix(err.Error(), "file size too small") {
		return nil, damaged(err)
	}
	return db, err
}
