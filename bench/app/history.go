//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"drover/backend/llm/ollamatest"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/store"
)

// rareWord is said once, at the end of the oldest chat, so that a search for it has everything to look through.
const rareWord = "zeugma"

// history is a store of chats, each of so many messages. Half of those are the user's.
type history struct{ chats, messages int }

func noHistory(int) history          { return history{} }
func manyChats(scale int) history    { return history{1000 * scale, 10} }
func longChat(scale int) history     { return history{1, 10_000 * scale} }
func manyMessages(scale int) history { return history{1000 * scale, 100} }

// Chats are numbered from the newest.
func chatID(number int) string    { return fmt.Sprintf("chat%08d", number) }
func chatTitle(number int) string { return fmt.Sprintf("Why does request %d time out?", number) }

// seed writes the store, unless an earlier run did.
func (h history) seed(path, workspace string) {
	if _, err := os.Stat(path); err == nil {
		return
	}
	partial := path + ".seeding"
	check(os.RemoveAll(partial))
	file := must(store.Open(partial))
	for number := range h.chats {
		at := time.Now().Add(-time.Duration(number) * time.Hour)
		head := run.Head{ID: chatID(number)}
		var records []store.Record
		for index, body := range h.log(number, workspace) {
			event := run.Event{Seq: index + 1, At: at, Body: body}
			head, records = head.After(event), append(records, store.Record{Run: head.ID, Event: event})
		}
		check(file.Append(head, records))
	}
	check(errors.Join(file.Close(), os.Rename(partial, path)))
}

func (h history) log(number int, workspace string) []run.Body {
	log := []run.Body{run.Opened{Agent: run.Lead, Workspace: workspace}, run.Configured{Title: chatTitle(number), Mode: policy.Ask}}
	for turn := range h.messages / 2 {
		question := fmt.Sprintf("What happens to request %d when the queue is full, and where is that decided?", turn)
		answer := sections[turn%len(sections)] + "\n\n" + sections[0]
		if number == h.chats-1 && turn == h.messages/2-1 {
			answer += "\n\nThat is a " + rareWord + "."
		}
		request := run.Request{Rest: question + answer, PromptTokens: 900, OutputTokens: len(answer) / 4}
		log = append(log,
			run.Asked{ID: fmt.Sprintf("m%d-%d", number, turn), Text: question},
			run.Prepared{Host: "ollama", Model: ollamatest.DefaultModel.Name, Window: 16384, MaxSteps: 30},
			run.Replied{Origin: run.ByModel, Text: answer, Cost: run.Cost{Requests: []run.Request{request}}},
			run.Ended{Status: run.Completed, Answer: answer})
	}
	return log
}
