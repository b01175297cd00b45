package schedule

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"drover/backend/llm"
)

func TestSilenceIsReportedOnlyWhenTheHostIsGoneOrItIsVeryLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hung atomic.Bool
		var pings atomic.Int32
		reports := make(chan Health, 10)
		heard, stop := Watch(t.Context(), func(context.Context) error {
			if pings.Add(1); hung.Load() {
				return llm.ErrUnreachable
			}
			return nil
		}, func(health Health) { reports <- health })

		for range 100 {
			time.Sleep(time.Second)
			heard()
		}
		assert.Zero(t, pings.Load(), "a host that streams is left alone")
		time.Sleep(longSilence - 3*time.Minute)
		assert.Empty(t, reports, "a slow prompt or a long call is no trouble")

		hung.Store(true)
		assert.Equal(t, Unanswering, <-reports)
		hung.Store(false)
		assert.Equal(t, Well, <-reports)
		assert.Equal(t, LongSilent, <-reports)
		stop()
		assert.Equal(t, Well, <-reports)
	})
}

func TestAHostIsAwaitedForDaysAndNoticedWithinSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back, downs := time.Now().Add(48*time.Hour), 0
		err := Await(t.Context(), func() error {
			if time.Now().Before(back) {
				return llm.ErrUnreachable
			}
			return llm.ErrModelMissing
		}, func() { downs++ })

		assert.ErrorIs(t, err, llm.ErrModelMissing, "any other failure is the caller's")
		assert.Equal(t, 1, downs)
		assert.LessOrEqual(t, time.Since(back), slowestRetry)
	})
}
