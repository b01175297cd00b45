package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/account"
	"drover/backend/config"
)

// UsageEvents is what the runs spent that ended after a cursor.
type UsageEvents struct {
	Cursor string                `json:"cursor" doc:"Send this with the next call."`
	Events []account.RunSpending `json:"events"`
}

type usageQuery struct {
	Cursor string `query:"cursor" doc:"With none, the events since the engine started."`
	Wait   int    `query:"wait" default:"20" minimum:"0" maximum:"60" doc:"Seconds to wait for one."`
}

func (s Services) registerAccounts(api huma.API) {
	route(api, http.MethodGet, "/usage", "Sum up tokens, time and cost by agent, model and run",
		func(_ context.Context, in *struct {
			Chat string `query:"chat" doc:"With none, all stored chats."`
		}) (account.Statement, error) {
			stints, err := s.Engine.Stints(in.Chat)
			settings, _ := config.Load(s.Home) // broken settings set no prices
			return account.Sum(stints, settings), err
		})

	route(api, http.MethodGet, "/usage/events", "Wait for runs to end, and get what each spent", s.awaitUsage)

	route(api, http.MethodGet, "/chats/{chat}/audit", "List every tool call and decision under a chat",
		func(_ context.Context, in *ChatPath) ([]account.AuditEntry, error) {
			stints, err := s.Engine.Stints(in.Chat)
			return account.Audit(stints), err
		})
}

func (s Services) awaitUsage(ctx context.Context, in *usageQuery) (UsageEvents, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.Wait)*time.Second)
	defer cancel()
	for {
		spent, position := s.Engine.SpentAfter(in.Cursor)
		if len(spent) > 0 || !pacedWait(ctx, position.Next) {
			return UsageEvents{position.Cursor, spent}, nil
		}
	}
}
