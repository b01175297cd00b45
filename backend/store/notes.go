package store

import (
	"errors"
	"slices"
	"time"

	"go.etcd.io/bbolt"
)

var (
	notesBucket = []byte("notes")      // project → note id → Note
	textsBucket = []byte("note texts") // note id → its text
)

// Note describes something that a project remembers. Its text is kept apart, and never changes.
type Note struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Kind  string `json:"kind"`
	// Source is a path, an address, a job's id or a fact's hash. A project has one note from each.
	Source string `json:"source"`
	// Chat is where it was added. BelongsToChat is set if it is erased with that chat.
	Chat          string    `json:"chat,omitempty"`
	BelongsToChat bool      `json:"belongs_to_chat,omitempty"`
	Bytes         int       `json:"bytes"`
	AddedAt       time.Time `json:"added_at"`
}

// NoteText is a note with its text.
type NoteText struct {
	Note
	Text string
}

// Notes holds the memory of every project. Its methods are safe for concurrent use.
type Notes interface {
	// AddNotes commits all of a project's new notes or none. Each replaces the one from the same source.
	AddNotes(project string, notes []NoteText) error
	Notes(project string) ([]Note, error)
	HasNotes(project string) bool
	// NoteText returns "" if there is no such note.
	NoteText(id string) (string, error)
	// EraseNotes returns when the text of the chosen notes, and of those that they replaced, is no longer in the file.
	EraseNotes(project string, chosen func(Note) bool) error
}

// AddNotes implements Notes.
func (f *File) AddNotes(project string, notes []NoteText) error {
	sources := map[[2]string]bool{}
	for _, note := range notes {
		sources[[2]string{note.Kind, note.Source}] = true
	}
	return f.update(func(tx *bbolt.Tx) error {
		bucket, err := tx.Bucket(notesBucket).CreateBucketIfNotExists([]byte(project))
		if err != nil {
			return err
		}
		err = removeNotes(tx, []byte(project), func(old Note) bool { return sources[[2]string{old.Kind, old.Source}] })
		for _, note := range notes {
			if note.BelongsToChat && tx.Bucket(headsBucket).Get([]byte(note.Chat)) == nil {
				return errors.New("its chat was deleted")
			}
			err = errors.Join(err, put(bucket, []byte(note.ID), note.Note), tx.Bucket(textsBucket).Put([]byte(note.ID), []byte(note.Text)))
		}
		return err
	})
}

// Notes implements Notes.
func (f *File) Notes(project string) (notes []Note, err error) {
	err = f.view(func(tx *bbolt.Tx) error {
		notes, err = notesIn(tx, []byte(project))
		return err
	})
	return notes, err
}

// HasNotes implements Notes.
func (f *File) HasNotes(project string) (has bool) {
	_ = f.view(func(tx *bbolt.Tx) error { // A store that cannot be read has none to offer.
		if bucket := tx.Bucket(notesBucket).Bucket([]byte(project)); bucket != nil {
			first, _ := sound(bucket).Cursor().First()
			has = first != nil
		}
		return nil
	})
	return has
}

// NoteText implements Notes.
func (f *File) NoteText(id string) (text string, err error) {
	err = f.view(func(tx *bbolt.Tx) error {
		text = string(tx.Bucket(textsBucket).Get([]byte(id)))
		return nil
	})
	return text, err
}

// EraseNotes implements Notes.
func (f *File) EraseNotes(project string, chosen func(Note) bool) error {
	return f.erase(func(tx *bbolt.Tx) error { return removeNotes(tx, []byte(project), chosen) })
}

func notesIn(tx *bbolt.Tx, project []byte) ([]Note, error) {
	if bucket := tx.Bucket(notesBucket).Bucket(project); bucket != nil {
		return all[Note](bucket)
	}
	return nil, nil
}

func removeNotes(tx *bbolt.Tx, project []byte, chosen func(Note) bool) error {
	notes, err := notesIn(tx, project)
	notes = slices.DeleteFunc(notes, func(note Note) bool { return !chosen(note) })
	for _, note := range notes {
		err = errors.Join(err, tx.Bucket(notesBucket).Bucket(project).Delete([]byte(note.ID)), tx.Bucket(textsBucket).Delete([]byte(note.ID)))
	}
	return err
}

func removeNotesOfChat(tx *bbolt.Tx, chat string) error {
	return sound(tx.Bucket(notesBucket)).ForEachBucket(func(project []byte) error {
		return removeNotes(tx, project, func(note Note) bool { return note.BelongsToChat && note.Chat == chat })
	})
}
