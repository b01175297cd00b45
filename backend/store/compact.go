package store

import (
	"errors"

	"go.etcd.io/bbolt"
)

// erase is update for a removal that must leave no trace. One that is cut short is finished when the file is next opened.
func (f *File) erase(remove func(*bbolt.Tx) error) error {
	err := f.update(func(tx *bbolt.Tx) error {
		return errors.Join(remove(tx), tx.Bucket(metaBucket).Put(staleKey, []byte{1}))
	})
	if err != nil {
		return err
	}
	return f.mending(true, func() (*bolt, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		err := f.compact()
		return f.db, err
	})
}

// compact replaces the file by a copy of its live data, since bbolt does not wipe the pages that it frees.
func (f *File) compact() error {
	copyPath := f.path + ".compacting"
	if err := build(copyPath, f.db.copyTo); err != nil {
		return err
	}
	return errors.Join(f.db.Close(), f.replaceBy(copyPath), f.reopen())
}

func (b *bolt) copyTo(to *bolt) error {
	const bytesPerCommit = 64 << 20
	// On some damage Compact would never end.
	if err := b.transact(false, func(tx *bbolt.Tx) error { return walk(tx.Cursor().Bucket(), maxNesting) }); err != nil {
		return err
	}
	if err := guard(func() error { return bbolt.Compact(to.DB, b.DB, bytesPerCommit) }); err != nil {
		return err
	}
	return to.Update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Delete(staleKey) })
}
