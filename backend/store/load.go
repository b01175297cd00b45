package store

import (
	"runtime"
	"slices"

	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"drover/backend/run"
)

// Load implements Store.
func (f *File) Load(chat string) (map[string][]run.Event, error) {
	return f.load(chat, (*run.Event).UnmarshalJSON)
}

// LoadWithoutBodies is Load for a reader that has no use for the exact requests, which are most of a log.
func (f *File) LoadWithoutBodies(chat string) (map[string][]run.Event, error) {
	return f.load(chat, (*run.Event).UnmarshalWithoutBodies)
}

// encoded is a stored event, and where it goes.
type encoded struct {
	data  []byte
	event *run.Event
}

func (f *File) load(chat string, decode func(*run.Event, []byte) error) (map[string][]run.Event, error) {
	logs := map[string][]run.Event{}
	return logs, f.view(func(tx *bbolt.Tx) error {
		clear(logs)
		runs := tx.Bucket(logsBucket).Bucket([]byte(chat))
		if runs == nil && tx.Bucket(headsBucket).Get([]byte(chat)) != nil {
			return damaged("a chat has no logs")
		} else if runs == nil {
			return nil
		}
		var events []encoded
		err := sound(runs).ForEachBucket(func(id []byte) error {
			first := len(events)
			err := sound(runs.Bucket(id)).ForEach(func(_, data []byte) error {
				events = append(events, encoded{data: data})
				return nil
			})
			log := make([]run.Event, len(events)-first)
			for i := range log {
				events[first+i].event = &log[i]
			}
			logs[string(id)] = log
			return err
		})
		if err != nil {
			return err
		}
		return decodeAll(events, decode)
	})
}

// decodeAll uses every processor, since opening a long chat is mostly this.
func decodeAll(events []encoded, decode func(*run.Event, []byte) error) error {
	const batchSize = 256
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(events, batchSize) {
		group.Go(func() error {
			return guard(func() error {
				for _, stored := range batch {
					if err := decode(stored.event, stored.data); err != nil {
						return err
					}
				}
				return nil
			})
		})
	}
	return group.Wait()
}
