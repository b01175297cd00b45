package engine

import "drover/backend/run"

// append commits events to this run's log.
func (r *runner) append(bodies ...run.Body) error {
	entries := make([]entry, len(bodies))
	for i, body := range bodies {
		entries[i] = entry{r.head.ID, body}
	}
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	if live := r.run.live; live != nil {
		live.Text, live.Thinking = "", "" // it is in the log now, or was discarded
	}
	return r.chat.commit(entries...)
}

// appendStep completes a step with its cost and its calls' ids and subjects, and logs it with what follows from it.
func (r *runner) appendStep(step run.Replied, then ...run.Body) error {
	step.Requests, r.spent = r.spent, nil
	if step.Origin == "" {
		step.Origin = run.ByDrover
		if len(step.Requests) > 0 {
			step.Origin = run.ByModel
		}
	}
	for i := range step.Calls {
		call := &step.Calls[i]
		call.ID, call.Subject = newCallID(), r.subjectOf(*call)
	}
	return r.append(append([]run.Body{step}, then...)...)
}

// hasMail reports whether the user has told this run something. With none and closing set, it accepts no more, so that
// no message is taken and then never read.
func (r *runner) hasMail(closing bool) bool {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	waiting := !r.isLead() && len(r.run.Queue) > 0 // the lead's messages are turns of their own
	if closing && !waiting {
		r.run.listening = false
	}
	return waiting
}

func (r *runner) readMail() error {
	r.chat.mu.Lock()
	message := r.run.Queue[0]
	r.chat.mu.Unlock()
	return r.append(run.Withdrawn{ID: message.ID}, run.Noted{Kind: run.Steering, ForModel: "The user adds: " + message.Text, ForUser: message.Text})
}
