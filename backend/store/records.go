package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"

	fastjson "github.com/segmentio/encoding/json"
	"go.etcd.io/bbolt"

	"drover/backend/run"
)

// ErrLost means that events which came before those to be appended were lost when the file was rescued.
var ErrLost = errors.New("part of the chat was lost when the file was damaged")

// Append implements Store.
func (f *File) Append(head run.Head, records []Record) error {
	return f.update(func(tx *bbolt.Tx) error {
		chat, err := tx.Bucket(logsBucket).CreateBucketIfNotExists([]byte(head.ID))
		if err != nil {
			return err
		}
		for _, record := range records {
			log, err := chat.CreateBucketIfNotExists([]byte(record.Run))
			if err != nil {
				return err
			}
			if seq := record.Event.Seq; seq > 1 && log.Get(keyOf(seq-1)) == nil {
				return ErrLost
			}
			log.FillPercent = 1 // logs only grow at the end
			if err := put(log, keyOf(record.Event.Seq), record.Event); err != nil {
				return err
			}
		}
		return put(tx.Bucket(headsBucket), []byte(head.ID), head)
	})
}

func keyOf(seq int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(seq)) }

// Holds reports whether a chat has a run, without reading either.
func (f *File) Holds(chat, runID string) (holds bool, err error) {
	err = f.view(func(tx *bbolt.Tx) error {
		runs := tx.Bucket(logsBucket).Bucket([]byte(chat))
		holds = runs != nil && runs.Bucket([]byte(runID)) != nil
		return nil
	})
	return holds, err
}

// Heads implements Store.
func (f *File) Heads() ([]run.Head, error) { return list[run.Head](f, headsBucket) }

// Delete implements Store. When it returns, the chat's text and its indexed reports are no longer in the file.
func (f *File) Delete(chat string) error {
	return f.erase(func(tx *bbolt.Tx) error {
		grants, err := all[Grant](tx.Bucket(grantsBucket))
		for _, grant := range grants {
			if grant.Chat == chat {
				err = errors.Join(err, tx.Bucket(grantsBucket).Delete([]byte(grant.ID)))
			}
		}
		return errors.Join(err,
			tx.Bucket(logsBucket).DeleteBucket([]byte(chat)),
			tx.Bucket(headsBucket).Delete([]byte(chat)),
			removeNotesOfChat(tx, chat))
	})
}

// Grants implements Store.
func (f *File) Grants() ([]Grant, error) { return list[Grant](f, grantsBucket) }

// AddGrants implements Store.
func (f *File) AddGrants(grants []Grant) error {
	return f.update(func(tx *bbolt.Tx) (err error) {
		for _, grant := range grants {
			err = errors.Join(err, put(tx.Bucket(grantsBucket), []byte(grant.ID), grant))
		}
		return err
	})
}

// Revoke implements Store.
func (f *File) Revoke(id string) error {
	return f.update(func(tx *bbolt.Tx) error { return tx.Bucket(grantsBucket).Delete([]byte(id)) })
}

func put(bucket *bbolt.Bucket, key []byte, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, data)
}

func list[T any](f *File, bucket []byte) (values []T, err error) {
	err = f.view(func(tx *bbolt.Tx) error {
		values, err = all[T](tx.Bucket(bucket))
		return err
	})
	return values, err
}

func all[T any](bucket *bbolt.Bucket) (values []T, err error) {
	err = sound(bucket).ForEach(func(_, data []byte) error {
		values = append(values, *new(T))
		return fastjson.Unmarshal(data, &values[len(values)-1])
	})
	return values, err
}
