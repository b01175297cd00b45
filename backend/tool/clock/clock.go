// Package clock is the current_time tool.
package clock

import (
	"context"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small Linux systems have no zone files.

	"drover/backend/tool"
)

type arguments struct {
	Timezone string `json:"timezone,omitempty" alias:"tz,zone,location"`
}

// CurrentTime returns the tool, which reads the time from now.
func CurrentTime(now func() time.Time) tool.Tool {
	return tool.New(tool.Definition[arguments]{
		Name:        "current_time",
		Description: "Get the date and time.",
		Example:     arguments{Timezone: "Europe/Paris"},
		Subject:     func(args arguments) string { return args.Timezone },
		Plan: func(_ context.Context, _ tool.Env, args arguments) (tool.Plan, error) {
			zone, err := findZone(strings.TrimSpace(args.Timezone))
			if err != nil {
				return tool.Plan{}, fmt.Errorf("There is no time zone %q. Give an IANA name such as Europe/Paris, or none for the user's own.", args.Timezone)
			}
			return tool.Plan{Run: func(context.Context, func(string)) (tool.Result, error) {
				moment := now().In(zone)
				return tool.Result{
					Text:    moment.Format("Monday 2006-01-02 15:04:05 MST (UTC-07:00)"),
					Summary: moment.Format("15:04 MST"),
				}, nil
			}}, nil
		},
	})
}

func findZone(name string) (*time.Location, error) {
	switch strings.ToLower(name) {
	case "", "local":
		return time.Local, nil
	case "utc":
		return time.UTC, nil
	default:
		return time.LoadLocation(strings.ReplaceAll(name, " ", "_"))
	}
}
