// Package memory is what each project remembers: facts, documents and the reports of jobs, ranked by BM25.
package memory

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"drover/backend/excerpt"
	"drover/backend/feed"
	"drover/backend/prompt"
	"drover/backend/store"
	"drover/backend/workspace"
)

// The kinds of memory. They are stored, so their values are permanent.
const (
	factKind   = "fact"
	fileKind   = "file"
	pageKind   = "page"
	reportKind = "report"
)

const (
	// maxFactBytes is the longest fact. What is longer belongs in a file.
	maxFactBytes = 16 << 10
	// maxProjectBytes bounds the text of one project, and with it the index, which lives in memory.
	maxProjectBytes = 64 << 20
	titleLength     = 80
	excerptWidth    = 200
)

// ErrNotFound is for a memory that the project does not have.
var ErrNotFound = errors.New("This project has no such memory. It may have been deleted or replaced.")

// Memory is one thing that a project remembers.
type Memory struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Kind    string    `json:"kind" enum:"fact,file,page,report"`
	Source  string    `json:"source,omitempty" doc:"The file's path, the page's address or the job's id."`
	Chat    string    `json:"chat,omitempty" doc:"The chat that added it."`
	Bytes   int       `json:"bytes"`
	AddedAt time.Time `json:"added_at"`
	Text    string    `json:"text,omitempty" doc:"All of it, or in a search the part that matches."`
}

// Library holds the memory of every project. Its methods are safe for concurrent use.
type Library struct {
	notes store.Notes
	feed  *feed.Feed

	mu sync.Mutex
	// indexes holds, by project and note, the passages of those projects that have been searched. It holds no text.
	indexes map[string]map[string][]passage
}

// New returns a library, which works once it has been given its store.
func New(changes *feed.Feed) *Library {
	return &Library{feed: changes, indexes: map[string]map[string][]passage{}}
}

// Use gives the library its store.
func (l *Library) Use(notes store.Notes) { l.notes = notes }

// Remember keeps a fact. The same fact is kept only once.
func (l *Library) Remember(project, chat, fact string) error {
	if err := CheckFact(fact); err != nil {
		return err
	}
	fact = strings.TrimSpace(fact)
	note := store.Note{Kind: factKind, Title: prompt.Headline(fact, titleLength), Source: workspace.Version([]byte(fact)), Chat: chat}
	return l.add(project, store.NoteText{Note: note, Text: fact})
}

// CheckFact says why a text cannot be remembered.
func CheckFact(fact string) error {
	switch {
	case strings.TrimSpace(fact) == "":
		return errors.New("There is nothing to remember. Give the fact as a sentence.")
	case len(fact) > maxFactBytes:
		return fmt.Errorf("A fact can have at most %d KB. Put the text in a file and index that.", maxFactBytes>>10)
	}
	return nil
}

// KeepReport keeps a job's report for as long as its chat exists.
func (l *Library) KeepReport(project, chat, job, title, report string) error {
	note := store.Note{Kind: reportKind, Title: prompt.Headline(title, titleLength), Source: job, Chat: chat, BelongsToChat: true}
	return l.add(project, store.NoteText{Note: note, Text: report})
}

func (l *Library) add(project string, notes ...store.NoteText) error {
	held, err := l.notes.Notes(project)
	if err != nil {
		return err
	}
	sizes, total, now := map[string]int{}, 0, time.Now()
	for _, note := range held {
		sizes[note.Kind+note.Source], total = note.Bytes, total+note.Bytes
	}
	for i := range notes {
		note := &notes[i]
		note.Text = strings.ToValidUTF8(note.Text, "\uFFFD")
		note.ID, note.Bytes, note.AddedAt = strings.ToLower(rand.Text()[:12]), len(note.Text), now
		total += note.Bytes - sizes[note.Kind+note.Source]
	}
	if total > maxProjectBytes {
		return fmt.Errorf("This project's memory would hold more than %d MB, so nothing was added. Delete some on the Memory page.", maxProjectBytes>>20)
	}
	if err := l.notes.AddNotes(project, notes); err != nil {
		return fmt.Errorf("The memory could not be saved (%w). Check that the disk has room, then retry.", err)
	}
	l.feed.Publish(feed.Memories)
	return nil
}

// List returns a project's memories without their text, newest first.
func (l *Library) List(project string) ([]Memory, error) {
	notes, err := l.notes.Notes(project)
	slices.SortFunc(notes, newestFirst)
	memories := make([]Memory, len(notes))
	for i, note := range notes {
		memories[i] = memoryOf(note, "")
	}
	return memories, err
}

// Search returns the memories that match, best first, each with an excerpt.
func (l *Library) Search(project, query string, limit int) ([]Memory, error) {
	hits, err := l.rank(project, query)
	memories, listed := []Memory{}, map[string]bool{}
	for _, hit := range hits {
		if !listed[hit.note.ID] && len(memories) < limit && err == nil {
			var text string
			text, err = l.textOf(hit)
			listed[hit.note.ID] = true
			memories = append(memories, memoryOf(hit.note, excerpt.Around(text, firstOf(queryTerms(query), text), excerptWidth)))
		}
	}
	return memories, err
}

// Get returns a memory with its text.
func (l *Library) Get(project, id string) (Memory, error) {
	notes, err := l.notes.Notes(project)
	at := slices.IndexFunc(notes, func(note store.Note) bool { return note.ID == id })
	if at < 0 {
		return Memory{}, cmp.Or(err, ErrNotFound)
	}
	text, err := l.notes.NoteText(id)
	return memoryOf(notes[at], text), err
}

// Forget erases a memory, leaving no trace of it in the store.
func (l *Library) Forget(project, id string) error {
	if _, err := l.Get(project, id); err != nil {
		return err
	}
	return l.erase(project, func(note store.Note) bool { return note.ID == id })
}

// ForgetAll erases all of a project's memories.
func (l *Library) ForgetAll(project string) error {
	return l.erase(project, func(store.Note) bool { return true })
}

func (l *Library) erase(project string, chosen func(store.Note) bool) error {
	defer l.feed.Publish(feed.Memories)
	if err := l.notes.EraseNotes(project, chosen); err != nil {
		return fmt.Errorf("The memory could not be erased from the disk (%w). Check that the disk has room, then restart Drover.", err)
	}
	return nil
}

func newestFirst(a, b store.Note) int {
	return cmp.Or(b.AddedAt.Compare(a.AddedAt), strings.Compare(a.Title, b.Title))
}

func memoryOf(note store.Note, text string) Memory {
	if note.Kind == factKind {
		note.Source = ""
	}
	return Memory{note.ID, note.Title, note.Kind, note.Source, note.Chat, note.Bytes, note.AddedAt, text}
}
