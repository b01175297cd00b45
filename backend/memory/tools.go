package memory

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/tool"
)

var errIncognito = errors.New("This chat is incognito, so nothing is added to the project's memory.")

// Tools returns the four tools, always in the same order. The home is Drover's, which is never indexed unasked.
func (l *Library) Tools(home string) []tool.Tool {
	hasMemories := func(env tool.Env) bool { return l.notes.HasNotes(env.Project) }
	mayAdd := func(env tool.Env) bool { return !env.Incognito && env.Mode != policy.ReadOnly }
	return []tool.Tool{
		conditional{l.recallTool(), hasMemories}, conditional{l.listTool(), hasMemories},
		conditional{l.rememberTool(), mayAdd}, conditional{l.ingestTool(home), mayAdd},
	}
}

type conditional struct {
	tool.Tool
	usable func(tool.Env) bool
}

func (c conditional) Usable(env tool.Env) bool { return c.usable(env) }

func planOf(kind policy.Kind, run func() (tool.Result, error)) tool.Plan {
	return tool.Plan{
		Effects: []policy.Effect{{Kind: kind}},
		Run:     func(context.Context, func(string)) (tool.Result, error) { return run() },
	}
}

type recallArguments struct {
	Query string `json:"query" alias:"q,search,text,topic,keywords"`
}

func (l *Library) recallTool() tool.Tool {
	return tool.New(tool.Definition[recallArguments]{
		Name:        "memory_recall",
		Description: "Search saved facts, documents and reports.",
		Example:     recallArguments{Query: "deploy steps"},
		Subject:     func(args recallArguments) string { return prompt.Headline(args.Query, titleLength) },
		Plan: func(_ context.Context, env tool.Env, args recallArguments) (tool.Plan, error) {
			if len(queryTerms(args.Query)) == 0 {
				return tool.Plan{}, errors.New("The query has no words. Give some, such as: deploy steps")
			}
			return planOf(policy.Read, func() (tool.Result, error) { return l.recall(env, args.Query) }), nil
		},
	})
}

// recall leaves out the passages that are far worse than the best, since every token costs the model time.
func (l *Library) recall(env tool.Env, query string) (tool.Result, error) {
	const mostPassages, leastShare = 5, 0.5
	hits, err := l.rank(env.Project, query)
	if len(hits) == 0 {
		return tool.Result{Text: "Nothing in this project's memory matches.", Summary: "no matches"}, err
	}
	var shown []string
	room := env.OutputLimit
	for _, hit := range hits[:min(len(hits), mostPassages)] {
		text, err := l.textOf(hit)
		if err != nil {
			return tool.Result{}, err
		}
		text = heading(memoryOf(hit.note, "")) + ":\n" + text
		if room -= len(text) + 2; len(shown) > 0 && (room < 0 || hit.score < leastShare*hits[0].score) {
			break
		}
		shown = append(shown, text)
	}
	return tool.Result{Text: strings.Join(shown, "\n\n"), Summary: tool.Count(len(shown), "match", "matches")}, nil
}

// heading says where a memory came from and when, so that a model can weigh it and cite it.
func heading(m Memory) string {
	saved := "saved " + m.AddedAt.Local().Format(time.DateOnly)
	switch m.Kind {
	case factKind:
		return "Fact (" + saved + ")"
	case fileKind:
		return "File " + m.Source + " (" + saved + ")"
	case pageKind:
		return fmt.Sprintf("Page %q (%s, %s)", m.Title, m.Source, saved)
	default:
		return fmt.Sprintf("Report %q (job %s, %s)", m.Title, m.Source, saved)
	}
}

func (l *Library) listTool() tool.Tool {
	const mostListed = 20
	return tool.New(tool.Definition[struct{}]{
		Name:        "memory_list",
		Description: "List the newest saved memories.",
		Subject:     func(struct{}) string { return "" },
		Plan: func(_ context.Context, env tool.Env, _ struct{}) (tool.Plan, error) {
			return planOf(policy.Read, func() (tool.Result, error) {
				memories, err := l.List(env.Project)
				lines := []string{"This project has " + tool.Count(len(memories), "memory", "memories") + "."}
				for _, m := range memories[:min(len(memories), mostListed)] {
					line := "- " + heading(m)
					if m.Kind == factKind {
						line += ": " + m.Title
					}
					lines = append(lines, line)
				}
				return tool.Result{Text: strings.Join(lines, "\n"), Summary: tool.Count(len(memories), "memory", "memories")}, err
			}), nil
		},
	})
}

type rememberArguments struct {
	Content string `json:"content" alias:"fact,text,memory,note"`
}

func (l *Library) rememberTool() tool.Tool {
	return tool.New(tool.Definition[rememberArguments]{
		Name:        "memory_ingest",
		Description: "Remember a fact.",
		Example:     rememberArguments{Content: "Releases are cut on Fridays."},
		Subject:     func(args rememberArguments) string { return prompt.Headline(args.Content, titleLength) },
		Plan: func(_ context.Context, env tool.Env, args rememberArguments) (tool.Plan, error) {
			if env.Incognito {
				return tool.Plan{}, errIncognito
			}
			return planOf(policy.Remember, func() (tool.Result, error) {
				return tool.Result{Text: "Saved to this project's memory.", Summary: "saved"}, l.Remember(env.Project, env.Chat, args.Content)
			}), CheckFact(args.Content)
		},
	})
}
