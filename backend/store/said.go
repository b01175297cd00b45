package store

import (
	"encoding/binary"
	"slices"

	"github.com/buger/jsonparser"
	"go.etcd.io/bbolt"
)

// Saying is a message of the user's, or the answer to one with the subagents' reports in it.
type Saying struct {
	ByUser bool
	Text   []byte
	// Message is the id of the user's message that it is, or that it answers.
	Message []byte

	seq int64
}

// Said calls read with what was said in a chat, oldest first, apart from rewound turns. The texts are valid only
// during that call. It picks them out of the stored events, since decoding every event would take ten times as long.
func (f *File) Said(chat string, read func([]Saying)) error {
	return f.view(func(tx *bbolt.Tx) error {
		runs := tx.Bucket(logsBucket).Bucket([]byte(chat))
		if runs == nil || runs.Bucket([]byte(chat)) == nil {
			return nil
		}
		var said []Saying
		var message []byte
		err := sound(runs.Bucket([]byte(chat))).ForEach(func(key, event []byte) error {
			add := func(byUser bool, field string) {
				escaped, _, _, _ := jsonparser.Get(event, "body", field)
				if text, err := jsonparser.Unescape(escaped, nil); err == nil && len(text) > 0 {
					said = append(said, Saying{byUser, text, message, int64(binary.BigEndian.Uint64(key))})
				}
			}
			switch kind, _, _, _ := jsonparser.Get(event, "kind"); string(kind) {
			case "asked":
				message, _, _, _ = jsonparser.Get(event, "body", "id")
				add(true, "text")
			case "ended":
				add(false, "answer")
			case "rewound":
				to, err := jsonparser.GetInt(event, "body", "to")
				said = slices.DeleteFunc(said, func(s Saying) bool { return s.seq >= to })
				return err
			}
			return nil
		})
		if err == nil {
			read(said)
		}
		return err
	})
}
