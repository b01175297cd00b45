package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"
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

// lockPatience covers an earlier engine that is still closing the file.
var lockPatience = 5 * time.Second

// File is a Store in one bbolt file. Every commit is synced. When it finds the file damaged, at any time, it keeps that
// aside and goes on in a new one with all that could still be read.
type File struct {
	path string
	// mu is held exclusively only while the file is replaced.
	mu sync.RWMutex
	db *bolt
	// rescued is told the folder of each file that was kept aside. untold is one from before it was set.
	rescued func(folder string)
	untold  string
}

// bolt is an open database with its file, which is read directly to find damage that bbolt would not survive.
type bolt struct {
	*bbolt.DB
	file     *os.File
	pageSize int64
}

// Open opens or creates the store at path. It leaves a file of a newer format untouched.
func Open(path string) (*File, error) {
	f := &File{path: path}
	err := f.open()
	if errors.Is(err, errDamaged) {
		f.untold, err = f.rescue(err)
	}
	if _, isNewer := errors.AsType[newerFormat](err); isNewer {
		return nil, fmt.Errorf("The chats in %s are %w. Update Drover.", path, err)
	}
	switch {
	case errors.Is(err, berrors.ErrVersionMismatch):
		return nil, fmt.Errorf("The chats in %s are in a newer kind of file. Update Drover.", path)
	case errors.Is(err, berrors.ErrTimeout):
		return nil, fmt.Errorf("Another program is using Drover's chats in %s. Close it and try again.", path)
	case err != nil:
		return nil, fmt.Errorf("Drover cannot open its chats in %s (%w). Check that you may write there and that the disk has room.", path, err)
	}
	return f, nil
}

// open writes nothing to a file that is as the last engine closed it, so it also works on a full disk.
func (f *File) open() error {
	if err := f.provide(); err != nil {
		return err
	}
	stale, outdated, err := inspect(f.path)
	if err != nil {
		return err
	}
	db, err := openDB(f.path, false)
	if err != nil {
		return err
	}
	if f.db = db; outdated {
		err = db.transact(true, layOut)
	}
	if err == nil && stale {
		if failed := f.compact(); errors.Is(failed, errDamaged) { // Any other failure leaves it for the next time.
			err = failed
		}
	}
	if err != nil {
		err, f.db = errors.Join(err, f.db.Close()), nil
	}
	return err
}

// provide makes the file if there is none. It appears whole, so a file that is short or empty is a damaged one.
func (f *File) provide() error {
	if _, err := os.Stat(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if f.replaceBy(f.path+rescuedSuffix) == nil { // A rescue was cut short at its last step.
		return nil
	}
	if err := build(f.path+".new", func(db *bolt) error { return db.Update(layOut) }); err != nil {
		return err
	}
	return f.replaceBy(f.path + ".new")
}

// replaceBy puts another file in the store's place, so that a power cut cannot take that back.
func (f *File) replaceBy(path string) error {
	if err := os.Rename(path, f.path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
		_, _ = folder.Sync(), folder.Close() // not every system can sync a folder
	}
	return nil
}

func openDB(path string, readOnly bool) (*bolt, error) {
	db := &bolt{}
	var err error
	db.DB, err = bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout: lockPatience, FreelistType: bbolt.FreelistMapType, ReadOnly: readOnly,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			db.file, err = os.OpenFile(name, flag, mode)
			return db.file, err
		},
	})
	if err == nil {
		db.pageSize = int64(db.Info().PageSize)
	}
	return db, err
}

// build makes a new database at path, or leaves nothing there.
func build(path string, fill func(*bolt) error) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	db, err := openDB(path, false)
	if err == nil {
		db.NoSync = true
		err = cmp.Or(fill(db), db.Sync(), db.Close())
	}
	if err != nil {
		_ = os.Remove(path) // the next attempt removes it otherwise
	}
	return err
}

func layOut(tx *bbolt.Tx) error {
	for _, name := range [][]byte{metaBucket, headsBucket, logsBucket, grantsBucket, notesBucket, textsBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(format)))
}

// Close releases the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.db.Close()
}

// view and update call their function a second time if the first met damage, so it must begin afresh.
func (f *File) view(read func(*bbolt.Tx) error) error    { return f.transact(false, read) }
func (f *File) update(write func(*bbolt.Tx) error) error { return f.transact(true, write) }

func (f *File) transact(writable bool, do func(*bbolt.Tx) error) error {
	return f.mending(writable, func() (*bolt, error) {
		f.mu.RLock()
		defer f.mu.RUnlock()
		return f.db, f.db.transact(writable, do)
	})
}

func (f *File) reopen() error {
	db, err := openDB(f.path, false)
	if err == nil {
		f.db = db
	}
	return err
}
