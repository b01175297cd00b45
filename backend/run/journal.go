package run

import (
	"slices"
	"time"

	"drover/backend/workspace"
)

// Journal is where a run works, and what the user has since done with its changes.
type Journal struct {
	Place Entered
	// HasWorktree is set while the worktree that this run made exists.
	HasWorktree bool
	Applied     []Application
	Discarded   []string
	// Undone and News are kept by the lead, for the whole chat.
	Undone map[string]bool
	News   []News
	// Entries counts the events that made the journal.
	Entries int
}

// Entered records that a run works somewhere other than its parent's folder, or in a worktree.
type Entered struct {
	// Folder is the user's own. A worktree is a copy of it.
	Folder string `json:"folder"`
	// Worktree is the run that made the worktree, if there is one. Runs under it and after it may share it.
	Worktree string `json:"worktree,omitempty"`
}

// Applied records changes that the user moved from this run's worktree into their folder.
type Applied struct {
	Changes []workspace.Change `json:"changes"`
}

// Application is an Applied with its place in the log.
type Application struct {
	Applied
	Seq int
	At  time.Time
}

// WorktreeRemoved closes this run's worktree.
type WorktreeRemoved struct {
	// Discarded lists the files whose changes went with it.
	Discarded []string `json:"discarded,omitempty"`
}

// Undone records that the user took changes back.
type Undone struct {
	Changes []string `json:"changes"`
}

// Told is something that happened to the files behind the lead's back. Its model hears it with the next message.
type Told struct {
	Text string `json:"text"`
	// About, if set, lets later news of the same thing take this one's place.
	About string `json:"about,omitempty"`
}

// News is a Told with its place in the log.
type News struct {
	Told
	Seq int
}

// Unheard lists the news that no message in the model's history carries.
func (s *State) Unheard() (texts []string) {
	heard := 0
	for _, turn := range slices.Backward(s.Turns) {
		if len(turn.Steps) > 0 && turn.Text != CompactCommand {
			heard = turn.Seq
			break
		}
	}
	for _, news := range s.Journal.News {
		if news.Seq > heard {
			texts = append(texts, news.Text)
		}
	}
	return texts
}

func (s *State) journal() *Journal {
	s.Journal.Entries++
	return &s.Journal
}

func (b Entered) apply(s *State, _ Event) {
	journal := s.journal()
	journal.Place, journal.HasWorktree = b, b.Worktree == s.ID
}

func (b Applied) apply(s *State, e Event) {
	journal := s.journal()
	journal.Applied = append(journal.Applied, Application{b, e.Seq, e.At})
}

func (b WorktreeRemoved) apply(s *State, _ Event) {
	journal := s.journal()
	journal.HasWorktree, journal.Discarded = false, distinct(slices.Concat(journal.Discarded, b.Discarded))
}

func (b Undone) apply(s *State, _ Event) {
	journal := s.journal()
	if journal.Undone == nil {
		journal.Undone = map[string]bool{}
	}
	for _, id := range b.Changes {
		journal.Undone[id] = true
	}
}

func (b Told) apply(s *State, e Event) {
	journal := s.journal()
	journal.News = slices.DeleteFunc(journal.News, func(old News) bool { return b.About != "" && old.About == b.About })
	journal.News = append(journal.News, News{b, e.Seq})
}
