package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Limits on what is recorded of one command.
const (
	maxCommandFiles = 1000
	maxCommandBytes = 16 << 20
)

// Watch finds out what one command changes.
type Watch struct {
	folder *Workspace
	words  []string
	before *snapshot
	// others holds what Drover knows that somebody else did to a file since then.
	others map[string]otherChange
	// shared is set once a change that may have been this command's has been put down to another.
	shared bool
}

// otherChange is the file as another run found it, if that is known, and as it left it.
type otherChange struct {
	found *File
	left  File
}

// watches are those under way. They are guarded by disk, as are their fields.
var watches []*Watch

// Watch notes the files before a command runs. Its error completes "…, because". Otherwise Finish must be called.
func (w *Workspace) Watch(ctx context.Context, script string) (*Watch, error) {
	disk.Lock()
	defer disk.Unlock()
	before, err := w.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	watch := &Watch{folder: w, words: wordsOf(script), before: before, others: map[string]otherChange{}}
	watches = append(watches, watch)
	return watch, nil
}

// excuse keeps another's change from being put down to this command.
func (x *Watch) excuse(abs string, found *File, left File) {
	if !Contains(x.folder.root, abs) {
		return
	}
	name := x.folder.name(abs)
	if earlier, again := x.others[name]; again {
		found = earlier.found
	}
	x.others[name] = otherChange{found, left}
}

// Finish returns what the command changed, by path. Its error completes "…, because", and may come with changes.
func (x *Watch) Finish(ctx context.Context) ([]Change, error) {
	disk.Lock()
	defer disk.Unlock()
	watches = slices.DeleteFunc(watches, func(other *Watch) bool { return other == x })
	took := time.Since(x.before.taken)
	suspects, err := x.suspects(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	recoverable := int64(0)
	names := slices.Sorted(maps.Keys(suspects))
	for _, name := range names {
		if file := x.before.files[name]; file.blob != "" && recoverable < maxReadBytes {
			ids, recoverable = append(ids, file.blob), recoverable+file.size
		}
	}
	blobs, _ := x.before.checkout.Blobs(ctx, ids) // A change whose blob is missing says so itself.
	var changes []Change
	for _, name := range names {
		changes = append(changes, x.changesTo(name, suspects[name], blobs, took)...)
	}
	x.spareOlderFiles(changes, suspects)
	if x.shared {
		err = errors.New("another command ran at the same time, and some of the changes are listed under that one")
	}
	return Fit(changes, maxCommandBytes), err
}

// suspects stamps the files that may have changed.
func (x *Watch) suspects(ctx context.Context) (map[string]stamp, error) {
	before := x.before.files
	names, stamps, err := x.folder.survey(ctx, slices.Collect(maps.Keys(before)), func(name string) bool {
		_, isKnown := before[name]
		return isKnown
	})
	suspects, restamped := map[string]stamp{}, 0
	for i, name := range names {
		file := before[name]
		if file.stamp != stamps[i] {
			restamped++
		}
		if file.stamp != stamps[i] || file.fresh && file.lost == "" {
			suspects[name] = stamps[i]
		}
	}
	if restamped > maxCommandFiles {
		return nil, fmt.Errorf("it changed %d files, and at most %d are recorded", restamped, maxCommandFiles)
	}
	return suspects, err
}

func (x *Watch) changesTo(name string, now stamp, blobs map[string][]byte, took time.Duration) (changes []Change) {
	before, lost := x.before.files[name].recover(blobs)
	after, err := x.folder.Load(name)
	isSecret := x.folder.isPrivate(name)
	if other, meddled := x.others[name]; meddled {
		if other.found != nil && lost == "" && !isSecret && !before.Same(*other.found) {
			changes = append(changes, Between(name, before, File{other.found.Exists, other.found.Content, cmp.Or(other.found.Mode, before.Mode)}))
		}
		before, lost = other.left, ""
		before.Mode = cmp.Or(before.Mode, after.Mode)
	}
	switch {
	case err != nil && now.size > MaxFileSize:
		lost = tooLargeToKeep
	case err != nil:
		lost = "It could not be read."
	case lost == "" && before.Same(after) && (before.Mode == after.Mode || !after.Exists):
		return changes
	case isSecret:
		lost = secretNotKept
	}
	change := Change{Path: name, Created: !before.Exists, Deleted: !now.exists, Lost: lost}
	if lost == "" {
		change = Between(name, before, after)
	}
	if !x.claim(&change, now, after, took) {
		return changes
	}
	return append(changes, change)
}
