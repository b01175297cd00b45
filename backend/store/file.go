package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

// format is the version of the file's layout. Raise it, with a migration, when stored data changes meaning.
const format = 1

var (
	metaBucket   = []byte("meta")
	headsBucket  = []byte("chats")  // chat id → run.Head
	logsBucket   = []byte("logs")   // chat id → run id → sequence number → run.Event
	grantsBucket = []byte("grants") // grant id → Grant

	formatKey = []byte("format")
	// staleKey is present while free pages may still hold text that was erased.
	staleKey = []byte("stale")
)

// File is a Store in one bbolt file. Every commit is synced.
type File struct {
	path string
	// mu is held exclusively only while the file is replaced by its compacted copy.
	mu sync.RWMutex
	db *bbolt.DB
}

// Open opens or creates the store at path. It leaves a file that it cannot read untouched.
func Open(path string) (*File, error) {
	db, err := openDB(path)
	if err != nil {
		return nil, fmt.Errorf("Drover cannot open its chats in %s (%w). If the file is damaged, move it aside to start afresh.", path, err)
	}
	file := &File{path: path, db: db}
	if err := file.prepare(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func openDB(path string) (*bbolt.DB, error) {
	return bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 5 * time.Second, FreelistType: bbolt.FreelistMapType})
}

func (f *File) prepare() error {
	stale := false
	err := f.update(func(tx *bbolt.Tx) error {
		if meta := tx.Bucket(metaBucket); meta != nil {
			stale = meta.Get(staleKey) != nil
			if found := string(meta.Get(formatKey)); found != strconv.Itoa(format) {
				return fmt.Errorf("The chats in %s are in format %s, and this Drover reads format %d. Update Drover.", f.path, found, format)
			}
		}
		for _, name := range [][]byte{metaBucket, headsBucket, logsBucket, grantsBucket, notesBucket, textsBucket} {
			if _, err := tx.CreateBucketIfNotExists(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(format)))
	})
	if err == nil && stale {
		return f.compact()
	}
	return err
}

// Close releases the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.db.Close()
}

func (f *File) view(read func(*bbolt.Tx) error) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.db.View(read)
}

func (f *File) update(write func(*bbolt.Tx) error) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.db.Update(write)
}

// erase is update for a removal that must leave no trace. One that is cut short is finished when the file is next opened.
func (f *File) erase(remove func(*bbolt.Tx) error) error {
	err := f.update(func(tx *bbolt.Tx) error {
		return errors.Join(remove(tx), tx.Bucket(metaBucket).Put(staleKey, []byte{1}))
	})
	if err != nil {
		return err
	}
	return f.compact()
}

// compact replaces the file by a copy of its live data, since bbolt does not wipe the pages that it frees.
func (f *File) compact() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	copyPath := f.path + ".compacting"
	if err := os.Remove(copyPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := f.copyTo(copyPath); err != nil {
		return errors.Join(err, os.Remove(copyPath))
	}
	swapErr := errors.Join(f.db.Close(), os.Rename(copyPath, f.path))
	db, err := openDB(f.path)
	if err == nil {
		f.db = db
	}
	return errors.Join(swapErr, err)
}

func (f *File) copyTo(path string) error {
	const bytesPerCommit = 64 << 20
	db, err := openDB(path)
	if err != nil {
		return err
	}
	if err = bbolt.Compact(db, f.db, bytesPerCommit); err == nil {
		err = db.Update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Delete(staleKey) })
	}
	return errors.Join(err, db.Close())
}
