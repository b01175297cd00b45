package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/view"
)

// Changes is what happened after a cursor.
type Changes struct {
	Cursor string           `json:"cursor" doc:"Send this with the next call. Send none after switching to another chat."`
	Reset  bool             `json:"reset,omitempty" doc:"This is a whole snapshot, so drop what you hold."`
	Topics []feed.Topic     `json:"topics,omitempty" enum:"agents,chats,drafts,grants,jobs,memories,models,servers,settings,workflows" doc:"Listings to fetch again."`
	Update *view.ChatUpdate `json:"update,omitempty"`
	Gone   bool             `json:"gone,omitempty" doc:"The chat does not exist any more."`
}

type feedQuery struct {
	Cursor  string `query:"cursor"`
	Chat    string `query:"chat" doc:"The chat to follow, if any."`
	From    int    `query:"from" doc:"The first of the lead's items to follow. A negative one counts from the end, and gets a snapshot."`
	Message string `query:"message" doc:"A message to reach back to, if it is before from."`
	Wait    int    `query:"wait" default:"20" minimum:"0" maximum:"60" doc:"Seconds to wait for a change."`
}

func (s Services) registerFeed(api huma.API) {
	route(api, http.MethodGet, "/feed", "Wait for changes after a cursor", s.awaitChanges)
}

func (s Services) awaitChanges(ctx context.Context, in *feedQuery) (Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.Wait)*time.Second)
	defer cancel()
	for {
		position := s.Feed.After(in.Cursor)
		changes := Changes{Cursor: position.Cursor, Reset: position.Since == 0, Topics: position.Topics}
		if in.Chat != "" {
			var err error
			changes.Update, err = s.Engine.Follow(in.Chat, position.Since, engine.Stretch{From: in.From, Message: in.Message})
			changes.Gone = errors.Is(err, engine.ErrNotFound)
			if err != nil && !changes.Gone {
				return Changes{}, err
			}
		}
		if len(changes.Topics) > 0 || changes.Update != nil || changes.Gone {
			return changes, nil
		}
		select {
		case <-position.Next:
		case <-ctx.Done():
			return changes, nil
		}
	}
}
