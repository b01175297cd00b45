package engine

import (
	"slices"

	"drover/backend/run"
)

// cues holds the few turns whose words first added something to the lead's tools, so that each message is read for them
// once, and not again at every later turn.
type cues struct {
	turns []*run.Turn
	// read counts the turns that have been looked at, and lastRead numbers the event that began the last of them.
	read, lastRead int
}

// cueingTurns stands in for all the turns of a lead. It is for the lead's own turn, or needs an idle chat's lock.
func (t *tracked) cueingTurns() []*run.Turn {
	c := &t.cues
	if wasRewound := c.read > len(t.Turns) || c.read > 0 && t.Turns[c.read-1].Seq != c.lastRead; wasRewound {
		*c = cues{}
	}
	known := countCues(c.turns)
	for _, turn := range t.Turns[c.read:] {
		if countCues([]*run.Turn{turn}) > 0 {
			if with := append(slices.Clip(c.turns), turn); countCues(with) > known {
				c.turns, known = with, countCues(with)
			}
		}
		c.read, c.lastRead = c.read+1, turn.Seq
	}
	return c.turns
}

func countCues(turns []*run.Turn) int {
	count := len(optionsFor(turns))
	if slices.ContainsFunc(turns, speaksOfWorkflows) {
		count++
	}
	return count
}
