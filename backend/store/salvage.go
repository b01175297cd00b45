package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"drover/backend/run"
)

// salvage goes through a file and copies what is intact, byte for byte. A chat is taken whole or not at all, since a log
// with a piece missing could make a job repeat what it has done.
type salvage struct {
	// to is nil for a survey, which only looks.
	to *bolt
	// flaw is the first damage that it met, and failure the first error in writing.
	flaw, failure error

	chats map[string]bool
	// lost holds the titles of the chats that are known and cannot be read.
	lost []string
	// listsNone is set if the lists of chats are intact and empty.
	listsNone bool
}

type pair struct{ key, value []byte }

func (s *salvage) note(flaw error) { s.flaw = cmp.Or(s.flaw, flaw) }

func (s *salvage) try(read func() error) bool {
	err := guard(read)
	s.note(err)
	return err == nil
}

func (s *salvage) write(change func(*bbolt.Tx) error) {
	if s.to != nil && s.failure == nil {
		s.failure = s.to.Update(change)
	}
}

// pairs copies a bucket's entries. If a page stops it, it also comes from the other end, and says that some are missing.
func (s *salvage) pairs(tx *bbolt.Tx, path ...[]byte) (found []pair, complete bool) {
	type move func(*bbolt.Cursor) ([]byte, []byte)
	sweep := func(start, step move) bool {
		return s.try(func() error {
			bucket := tx.Bucket(path[0])
			for _, name := range path[1:] {
				bucket = bucket.Bucket(name)
			}
			cursor, seen := sound(bucket).Cursor(), map[string]bool{}
			for key, value := start(cursor); key != nil; key, value = step(cursor) {
				if len(key) == 0 || len(key) > bbolt.MaxKeySize || int64(len(value)) > tx.Size() || seen[string(key)] {
					return damaged("a key is out of place")
				}
				seen[string(key)], found = true, append(found, pair{bytes.Clone(key), bytes.Clone(value)})
			}
			return nil
		})
	}
	if complete = sweep((*bbolt.Cursor).First, (*bbolt.Cursor).Next); !complete {
		sweep((*bbolt.Cursor).Last, (*bbolt.Cursor).Prev)
	}
	return found, complete
}

// from takes all that a database still gives. Approvals are left out of an earlier state, where a revoked one may stand.
func (s *salvage) from(db *bolt, withGrants bool) {
	s.try(func() error {
		return db.transact(false, func(tx *bbolt.Tx) error {
			s.takeChats(tx)
			s.takeNotes(tx)
			if withGrants {
				s.takeGrants(tx)
			}
			return walk(tx.Cursor().Bucket(), maxNesting)
		})
	})
}

func (s *salvage) takeChats(tx *bbolt.Tx) {
	heads, intact := map[string][]byte{}, true
	for _, bucket := range [][]byte{logsBucket, headsBucket} { // Either may be all that still names a chat.
		found, complete := s.pairs(tx, bucket)
		intact = intact && complete
		for _, chat := range found {
			heads[string(chat.key)] = chat.value
		}
	}
	s.chats, s.lost, s.listsNone = map[string]bool{}, nil, intact && len(heads) == 0
	for _, id := range slices.Sorted(maps.Keys(heads)) {
		var head run.Head
		hasHead := s.try(func() error { return json.Unmarshal(heads[id], &head) })
		stored, logs, isNewer := s.readChat(tx, id)
		if isNewer && !hasHead || !isNewer && !s.makesSense(id, logs) {
			s.lost = append(s.lost, head.Title)
			continue
		}
		if !isNewer && (!hasHead || head.ID != id) {
			s.note(damaged("a chat is missing from the list"))
			head = run.Fold(id, logs[id]).Head
		}
		s.chats[id] = true
		s.write(func(tx *bbolt.Tx) (err error) {
			for name, events := range stored {
				err = errors.Join(err, putAll(tx.Bucket(logsBucket), events, id, name))
			}
			return errors.Join(err, put(tx.Bucket(headsBucket), []byte(id), head))
		})
	}
}

func (s *salvage) makesSense(id string, logs map[string][]run.Event) bool {
	return s.try(func() error {
		if !Whole(id, logs) {
			return damaged("part of a chat is missing")
		}
		for name, log := range logs {
			run.Fold(name, log) // It panics on an event that cannot follow those before it.
		}
		return nil
	})
}

// readChat returns a chat's logs as they are stored and decoded, or none. A newer Drover's events are not damage.
func (s *salvage) readChat(tx *bbolt.Tx, id string) (stored map[string][]pair, logs map[string][]run.Event, isNewer bool) {
	stored, logs = map[string][]pair{}, map[string][]run.Event{}
	runs, complete := s.pairs(tx, logsBucket, []byte(id))
	for _, r := range runs {
		events, all := s.pairs(tx, logsBucket, []byte(id), r.key)
		stored[string(r.key)], complete = events, complete && all
		for i, raw := range events {
			if events[i].key = keyOf(i + 1); !bytes.Equal(raw.key, events[i].key) {
				s.note(damaged("an event is misnumbered")) // Its text holds its number too.
			}
			var event run.Event
			err := json.Unmarshal(raw.value, &event)
			isNewer = isNewer || errors.Is(err, run.ErrNewerKind)
			complete = complete && (err == nil || errors.Is(err, run.ErrNewerKind))
			logs[string(r.key)] = append(logs[string(r.key)], event)
		}
	}
	if !complete {
		return nil, nil, false
	}
	return stored, logs, isNewer
}

func (s *salvage) takeGrants(tx *bbolt.Tx) {
	grants, _ := s.pairs(tx, grantsBucket)
	grants = slices.DeleteFunc(grants, func(raw pair) bool {
		var grant Grant
		return !s.try(func() error { return json.Unmarshal(raw.value, &grant) }) ||
			grant.ID != string(raw.key) || grant.Chat != "" && !s.chats[grant.Chat]
	})
	s.write(func(tx *bbolt.Tx) error { return putAll(tx.Bucket(grantsBucket), grants) })
}

func (s *salvage) takeNotes(tx *bbolt.Tx) {
	projects, _ := s.pairs(tx, notesBucket)
	for _, project := range projects {
		notes, _ := s.pairs(tx, notesBucket, project.key)
		for _, raw := range notes {
			var note Note
			var text []byte
			intact := s.try(func() error {
				if err := json.Unmarshal(raw.value, &note); err != nil {
					return err
				}
				stored := tx.Bucket(textsBucket).Get(raw.key)
				if stored == nil || int64(len(stored)) > tx.Size() {
					return damaged("a memory has no text")
				}
				text = bytes.Clone(stored)
				return nil
			})
			if intact && (!note.BelongsToChat || s.chats[note.Chat]) {
				s.write(func(tx *bbolt.Tx) error {
					return errors.Join(putAll(tx.Bucket(notesBucket), []pair{raw}, string(project.key)), tx.Bucket(textsBucket).Put(raw.key, text))
				})
			}
		}
	}
}

// putAll stores pairs in the bucket that a path leads to, which it makes.
func putAll(bucket *bbolt.Bucket, pairs []pair, path ...string) (err error) {
	for _, name := range path {
		if bucket, err = bucket.CreateBucketIfNotExists([]byte(name)); err != nil {
			return err
		}
	}
	for _, p := range pairs {
		err = errors.Join(err, bucket.Put(p.key, p.value))
	}
	return err
}
