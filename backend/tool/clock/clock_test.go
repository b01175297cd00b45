package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"drover/backend/tool/tooltest"
)

func TestTheTimeIsToldInTheZoneAskedFor(t *testing.T) {
	b := tooltest.New(t, nil)
	clock := CurrentTime(func() time.Time { return time.Date(2026, 7, 1, 2, 30, 0, 0, time.UTC) })
	assert.Equal(t, "Tuesday 2026-06-30 22:30:00 EDT (UTC-04:00)", b.Call(clock, tooltest.Args{"timezone": "America/New York"}).Text)
	assert.Contains(t, b.Refusal(clock, tooltest.Args{"timezone": "Mars"}), "Europe/Paris")
}
