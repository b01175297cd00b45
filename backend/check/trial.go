package check

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"drover/backend/llm"
	"drover/backend/prompt"
)

// thinkingRoom is added to each reply's limit for a model that may be unable to stop thinking.
const thinkingRoom = 1500

// question is one request with a right answer.
type question struct {
	// asked completes "Asked to".
	asked   string
	request llm.Request
	// judge completes "it" with what was wrong, or returns "" for a right reply.
	judge func(llm.Reply) string
}

// subject holds the questions that try one ability in each way.
type subject struct {
	name           string
	native, guided []question
}

// trial is one model's check.
type trial struct {
	model llm.Info
	ask   func(context.Context, llm.Request) (llm.Reply, error)
	// report announces a step, and the percentage done before it.
	report func(step string, percent int)
}

func (t trial) run(ctx context.Context) (Result, error) {
	project, err := newProject()
	if err != nil {
		return Result{}, fmt.Errorf("The check's sample project could not be made: %w.", err)
	}
	defer project.remove()
	subjects := project.subjects(ctx)

	var result Result
	steps := 2*len(subjects) + 1
	for i, subject := range subjects {
		ability := Ability{Name: subject.name, Native: Attempt{Outcome: Untried}, Guided: Attempt{Outcome: Untried}}
		if t.model.Tools {
			t.report("Can it "+subject.name+" by itself?", 100*i/steps)
			if ability.Native, err = t.attempt(ctx, subject.native); err != nil {
				return Result{}, err
			}
		}
		result.Abilities = append(result.Abilities, ability)
	}
	if !result.Reliable() {
		for i, subject := range subjects {
			t.report("Can it "+subject.name+" when guided?", 100*(len(subjects)+i)/steps)
			if result.Abilities[i].Guided, err = t.attempt(ctx, subject.guided); err != nil {
				return Result{}, err
			}
		}
	}
	t.report("How fast is it?", 100*(steps-1)/steps)
	result.Reads, result.Writes, err = t.speed(ctx)
	result.At = time.Now()
	return result, err
}

// attempt ends at the first miss, which settles it and saves a slow machine the rest.
func (t trial) attempt(ctx context.Context, questions []question) (Attempt, error) {
	for _, q := range questions {
		request := q.request
		request.Sampling.Temperature = new(0.0)
		if t.model.Thinking {
			request.MaxTokens += thinkingRoom
		}
		var miss string
		switch reply, err := t.ask(ctx, request); {
		case errors.Is(err, llm.ErrMalformedCall):
			miss = "wrote a call that could not be read"
		case err != nil:
			return Attempt{}, err
		default:
			miss = q.judge(reply)
		}
		if miss != "" {
			return Attempt{Failed, fmt.Sprintf("Asked to %s, it %s.", q.asked, miss)}, nil
		}
	}
	return Attempt{Outcome: Passed}, nil
}

// speed comes last, when the model is warm. Servers count cached tokens as read, so its prompt starts like no other.
func (t trial) speed(ctx context.Context) (reads, writes float64, err error) {
	const replyTokens = 32
	notes := strings.Repeat("The ferry left the harbour at dawn with mail, timber and a piano for the school on the island. ", 6)
	reply, err := t.ask(ctx, llm.Request{MaxTokens: replyTokens, Messages: []llm.Message{
		{Role: llm.System, Content: "Notebook " + rand.Text()[:6]},
		{Role: llm.User, Content: notes + "Tell a long story about this."},
	}})
	usage := reply.Usage
	return rate(usage.PromptTokens, usage.Reading), rate(usage.OutputTokens, usage.Writing), err
}

func rate(tokens int, took time.Duration) float64 {
	if took <= 0 {
		return 0
	}
	return float64(tokens) / took.Seconds()
}

// excerpt is a model's text, made fit to stand in a sentence.
func excerpt(text string) string {
	return "“" + prompt.Headline(strings.Join(strings.Fields(text), " "), 70) + "”"
}
