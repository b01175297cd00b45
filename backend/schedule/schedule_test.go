package schedule

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// plan is a run that starts after a delay and makes requests of one length, with a pause between them.
type plan struct {
	Claim
	requests             int
	after, length, pause time.Duration
}

type served struct {
	Claim
	at time.Duration
}

// play runs plans on a clock of its own. Those with the same delay start in the order given.
func play(t *testing.T, slots int, plans ...plan) (log []served, peak int) {
	synctest.Test(t, func(t *testing.T) {
		var q Queue
		var mu sync.Mutex
		var runs sync.WaitGroup
		q.Resize(slots)
		start, active := time.Now(), 0
		for i, p := range plans {
			runs.Go(func() {
				ticket := q.Ticket()
				defer ticket.Leave()
				time.Sleep(p.after + time.Duration(i)*time.Microsecond)
				for request := range max(p.requests, 1) {
					if request > 0 {
						time.Sleep(cmp.Or(p.pause, time.Millisecond))
					}
					assert.NoError(t, ticket.Acquire(t.Context(), p.Claim, func(Reason) {}))
					mu.Lock()
					active++
					log, peak = append(log, served{p.Claim, time.Since(start)}), max(peak, active)
					mu.Unlock()
					time.Sleep(cmp.Or(p.length, time.Second))
					mu.Lock()
					active--
					mu.Unlock()
					ticket.Pause()
				}
			})
		}
		runs.Wait()
	})
	return log, peak
}

func order(t *testing.T, plans ...plan) string {
	log, _ := play(t, 1, plans...)
	var names strings.Builder
	for _, entry := range log {
		names.WriteString(entry.Name)
	}
	return names.String()
}

func on(name, model string) Claim { return Claim{Name: name, Model: model} }

func job(name, model string) Claim { return Claim{Name: name, Model: model, Background: true} }

func TestARunKeepsTheSlotAcrossQuickToolsButNotSlowOnesOrForEver(t *testing.T) {
	for want, first := range map[string]plan{
		"aaabc": {},
		"abcaa": {pause: 2 * grace},
		"aabca": {length: runFavour * 2 / 3},
	} {
		first.Name, first.requests = "a", 3
		assert.Equal(t, want, order(t, first, plan{Claim: on("b", "")}, plan{Claim: on("c", "")}))
	}
}

func TestALineThatHasWaitedLongIsStillNotServedByTurns(t *testing.T) {
	var plans []plan
	for _, name := range []string{"a", "b", "c"} {
		plans = append(plans, plan{Claim: on(name, ""), requests: 6, length: runFavour * 2 / 5})
	}
	assert.Equal(t, "aaabbbcccaaabbbccc", order(t, plans...))
}

func TestWaitingWorkIsGroupedByTheLoadedModel(t *testing.T) {
	assert.Equal(t, "aceBDF", order(t,
		plan{Claim: on("a", "x")}, plan{Claim: on("B", "y")}, plan{Claim: on("c", "x")},
		plan{Claim: on("D", "y")}, plan{Claim: on("e", "x")}, plan{Claim: on("F", "y")}))
}

func TestAModelStaysForTheTaskThatFollowsAtOnce(t *testing.T) {
	for want, gap := range map[string]time.Duration{"acB": grace / 2, "aBc": 2 * grace} {
		assert.Equal(t, want, order(t, plan{Claim: on("a", "x")}, plan{Claim: on("B", "y")}, plan{Claim: on("c", "x"), after: time.Second + gap}))
	}
}

func TestARunThatHasTheHostToItselfNeverWaits(t *testing.T) {
	const after = time.Second + time.Millisecond
	log, _ := play(t, 1, plan{Claim: on("lead", "x")}, plan{Claim: job("child", "y"), after: after})
	assert.Equal(t, after, log[1].at.Truncate(time.Millisecond))
}

func TestABusyModelDoesNotStarveAnother(t *testing.T) {
	const length = modelFavour * 2 / 5
	plans := []plan{{Claim: on("a", "x"), length: length}}
	for range 4 {
		plans = append(plans, plan{Claim: on("B", "y"), length: length}, plan{Claim: on("a", "x"), length: length})
	}
	assert.Equal(t, "aaaBBBaaB", order(t, plans...))
}

func TestThePersonAtTheKeyboardGoesFirstWhateverIsLoaded(t *testing.T) {
	assert.Equal(t, "jUUkjj", order(t,
		plan{Claim: job("j", "x"), requests: 3}, plan{Claim: job("k", "x")}, plan{Claim: on("U", "y"), requests: 2}))
}

func TestAJobDoesNotSlipInBetweenALeadAndItsSubagent(t *testing.T) {
	assert.Equal(t, "LSj", order(t,
		plan{Claim: on("L", "x")}, plan{Claim: job("j", "x")}, plan{Claim: on("S", "y"), after: time.Second + grace/2}))
}

func TestTheForegroundDoesNotStarveAJob(t *testing.T) {
	assert.Equal(t, "UUUjUUUjU", order(t,
		plan{Claim: on("U", "x"), requests: 7, length: foregroundFavour * 2 / 5}, plan{Claim: job("j", "x"), requests: 2}))
}

func TestMoreSlotsServeOneModelOrThoseThatAreInMemory(t *testing.T) {
	for second, want := range map[Claim]int{on("b", "x"): 2, on("b", "y"): 1, {Model: "y", Resident: true}: 2} {
		_, peak := play(t, 2, plan{Claim: on("a", "x")}, plan{Claim: second})
		assert.Equal(t, want, peak, second)
	}
}

func TestAnyMixOfRunsIsServedWithinTheSlots(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	within := func(limit time.Duration) time.Duration { return time.Duration(random.Int64N(int64(limit))) }
	for range 200 {
		slots, requests := 1+random.IntN(3), 0
		plans := make([]plan, 1+random.IntN(12))
		for i := range plans {
			claim := Claim{Model: fmt.Sprint(random.IntN(3)), Background: random.IntN(2) == 0, Resident: random.IntN(4) == 0}
			plans[i] = plan{claim, 1 + random.IntN(5), within(modelFavour), within(runFavour), within(2 * grace)}
			requests += plans[i].requests
		}
		log, peak := play(t, slots, plans...) // synctest fails it if a run is left waiting
		require.Len(t, log, requests)
		require.LessOrEqual(t, peak, slots)
	}
}

func TestAWaiterIsToldWhyAndCanLeaveTheLine(t *testing.T) {
	var q Queue
	holder := q.Ticket()
	require.NoError(t, holder.Acquire(t.Context(), on("holder", "x"), nil))
	ctx, cancel := context.WithCancel(t.Context())
	var reasons []Reason

	err := q.Ticket().Acquire(ctx, on("waiter", "y"), func(reason Reason) {
		reasons = append(reasons, reason)
		q.Report("down")
		if len(reasons) == 2 {
			cancel()
		}
	})

	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []Reason{{Behind: "holder", OtherModel: true}, {Behind: "holder", OtherModel: true, Outage: "down"}}, reasons)
	holder.Leave()
	assert.NoError(t, q.Ticket().Acquire(t.Context(), on("next", "x"), func(Reason) { t.Error("the slot should be free") }))
}

// drain lines up runs on two models behind a holder, serves them all, and counts what they were told.
func drain(ctx context.Context, runs int) (told int64, loads int) {
	var q Queue
	var lined, done sync.WaitGroup
	var reasons atomic.Int64
	var models []string
	holder := q.Ticket()
	_ = holder.Acquire(ctx, on("holder", "0"), nil) // the slot is free
	for i := range runs {
		lined.Add(1)
		done.Go(func() {
			ticket, claim, inLine := q.Ticket(), on(fmt.Sprint(i), fmt.Sprint(i%2)), sync.OnceFunc(lined.Done)
			if ticket.Acquire(ctx, claim, func(Reason) { reasons.Add(1); inLine() }) == nil {
				models = append(models, claim.Model)
				ticket.Leave()
			}
		})
	}
	lined.Wait()
	holder.Leave()
	done.Wait()
	return reasons.Load(), len(slices.Compact(models))
}

func TestAThousandWaitersAreEachToldLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		told, loads := drain(t.Context(), 1000)
		assert.LessOrEqual(t, told, int64(1000*(2*wellInformed+1)))
		assert.Equal(t, 2, loads)
	})
}

// BenchmarkAThousandWaiters includes one grace, for which the slot waits before the second model.
func BenchmarkAThousandWaiters(b *testing.B) {
	for b.Loop() {
		drain(b.Context(), 1000)
	}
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
