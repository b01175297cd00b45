package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	berrors "go.etcd.io/bbolt/errors"

	"drover/backend/run"
)

const rescuedSuffix = ".rescued"

// AfterRescue has a function told of each folder in which a damaged file was kept, beginning with any from the opening.
func (f *File) AfterRescue(rescued func(folder string)) {
	f.mu.Lock()
	f.rescued = rescued
	f.mu.Unlock()
	if f.untold != "" {
		rescued(f.untold)
	}
}

// Check reads the whole file, and rescues it if any of it is damaged. Nothing else can use the store meanwhile.
func (f *File) Check() error {
	f.mu.RLock()
	db := f.db
	f.mu.RUnlock()
	_, err := f.mend(db, nil)
	return err
}

// mending makes an attempt, and a second one if the first failed on damage that has then been mended.
func (f *File) mending(writes bool, attempt func() (*bolt, error)) error {
	db, err := attempt()
	if err == nil || !suggestsDamage(err, writes) {
		return err
	}
	var certain error
	if writes && errors.Is(err, errDamaged) { // Only writing meets damage to the record of which pages are free.
		certain = err
	}
	if mended, failure := f.mend(db, certain); !mended {
		return cmp.Or(failure, err)
	}
	_, err = attempt()
	return err
}

// suggestsDamage is false for all that the system refuses, such as a write to a full disk.
func suggestsDamage(err error, writes bool) bool {
	if !writes {
		return !errors.Is(err, berrors.ErrDatabaseNotOpen) && !errors.Is(err, run.ErrNewerKind)
	}
	_, garbled := errors.AsType[*json.SyntaxError](err)
	return garbled || errors.Is(err, errDamaged) || errors.Is(err, berrors.ErrIncompatibleValue)
}

// mend rescues the file if the flaw is given or a survey finds one, and reports whether the store is now in another file.
func (f *File) mend(suspect *bolt, flaw error) (mended bool, err error) {
	folder := ""
	f.mu.Lock()
	defer func(rescued func(string)) {
		f.mu.Unlock()
		if folder != "" && rescued != nil {
			rescued(folder)
		}
	}(f.rescued)
	if f.db != suspect {
		return true, nil
	}
	if _, err := f.db.file.Stat(); err != nil {
		return false, berrors.ErrDatabaseNotOpen
	}
	if flaw == nil {
		survey := &salvage{}
		survey.from(f.db, true)
		if flaw = cmp.Or(survey.flaw, f.db.checkPages()); flaw == nil {
			return false, nil
		}
	}
	folder, err = f.rescue(flaw)
	return err == nil, err
}

// rescue builds a new file from what can be read, and only then moves the damaged one aside. If that fails, as on a
// full disk, the damaged file stays where it is.
func (f *File) rescue(flaw error) (folder string, err error) {
	saved, fresh := &salvage{}, f.path+rescuedSuffix
	err = build(fresh, func(to *bolt) error {
		saved.to = to
		saved.write(layOut)
		return cmp.Or(f.salvageInto(saved), saved.failure)
	})
	if err == nil {
		folder, err = writeReport(f.path, saved)
	}
	if err == nil {
		if f.db != nil {
			_ = f.db.Close() // nothing is left to write
		}
		err = os.Rename(f.path, filepath.Join(folder, filepath.Base(f.path)))
	}
	if err != nil {
		_, _ = os.Remove(fresh), os.RemoveAll(folder)
		return "", fmt.Errorf("it is damaged, and what it still holds could not be copied to a new file: %w", err)
	}
	slog.Warn("a damaged store was kept aside", "folder", folder, "cause", flaw)
	if err := f.replaceBy(fresh); err != nil {
		return "", err
	}
	return folder, f.reopen()
}

func (f *File) salvageInto(saved *salvage) error {
	db := f.db
	if db == nil {
		var err error
		if db, err = openToRead(f.path); errors.Is(err, errDamaged) {
			return nil
		} else if err != nil {
			return err
		}
		defer db.Close()
	}
	saved.from(db, true)
	// Where there is no chat to find, the earlier state could only bring back what was just deleted.
	if headers, _ := db.headers(); len(saved.chats) == 0 && !saved.listsNone && saved.flaw != nil && len(headers) == 2 {
		return f.salvageEarlier(saved, db, headers[0])
	}
	return nil
}

// salvageEarlier reads the file as it was before its last commit, from a copy without that commit's header. Every
// chat hangs on a few pages that each commit writes anew, and the earlier ones are still there.
func (f *File) salvageEarlier(saved *salvage, db *bolt, latest header) error {
	earlier, err := os.OpenFile(f.path+".earlier", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(earlier.Name())
	_, copyErr := io.Copy(earlier, io.NewSectionReader(db.file, 0, int64(latest.Pages)*db.pageSize))
	_, err = earlier.WriteAt(make([]byte, db.pageSize), int64(latest.ID)*db.pageSize)
	if err = cmp.Or(copyErr, err, earlier.Close()); err != nil {
		return err
	}
	if db, err = openToRead(earlier.Name()); err != nil {
		return nil // It has no more to give.
	}
	known := saved.lost
	if saved.from(db, false); len(saved.chats) == 0 {
		saved.lost = known
	}
	return db.Close()
}
