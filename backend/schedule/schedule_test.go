package schedule

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// take has a run make requests of the given length, with a pause after each, and notes each turn that it gets.
func take(t *testing.T, q *Queue, name string, requests int, length, pause time.Duration, order chan<- string) {
	ticket := q.Ticket(name)
	go func() {
		defer ticket.Leave()
		for range requests {
			assert.NoError(t, ticket.Acquire(t.Context(), func(string) {}))
			order <- name
			time.Sleep(length)
			ticket.Pause()
			time.Sleep(pause)
		}
	}()
	synctest.Wait()
}

func TestARunKeepsTheSlotAcrossQuickToolsButNotSlowOnesOrForEver(t *testing.T) {
	for want, first := range map[string]struct{ length, pause time.Duration }{
		"aaabc": {time.Second, time.Millisecond},
		"abcaa": {time.Second, 2 * grace},
		"aabca": {patience * 2 / 3, time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			var q Queue
			order := make(chan string, 5)
			take(t, &q, "a", 3, first.length, first.pause, order)
			take(t, &q, "b", 1, time.Second, 0, order)
			take(t, &q, "c", 1, time.Second, 0, order)
			time.Sleep(time.Hour)
			assert.Equal(t, want, <-order+<-order+<-order+<-order+<-order)
		})
	}
}

func TestACancelledWaitLeavesTheLine(t *testing.T) {
	var q Queue
	holder := q.Ticket("holder")
	require.NoError(t, holder.Acquire(t.Context(), nil))
	ctx, cancel := context.WithCancel(t.Context())

	err := q.Ticket("waiter").Acquire(ctx, func(behind string) {
		assert.Equal(t, "holder", behind)
		cancel()
	})

	require.ErrorIs(t, err, context.Canceled)
	holder.Leave()
	assert.NoError(t, q.Ticket("next").Acquire(t.Context(), func(string) { t.Error("the slot should be free") }))
}

func TestAModelIsLoadedForItsNeediestRunAndNeverShrunk(t *testing.T) {
	var windows Windows
	windows.Need("a", 4096)
	done := windows.Need("a", 16384)
	windows.Need("b", 65536)
	assert.Equal(t, 16384, windows.Size("a", 0))
	done()
	assert.Equal(t, 16384, windows.Size("a", 16384))
	assert.Equal(t, 4096, windows.Size("a", 0))
}
