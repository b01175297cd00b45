package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// withAThousand gives the user a thousand agents of the size that published ones have.
func withAThousand(b *testing.B) user {
	u := newUser(b)
	for i := range 1000 {
		text := fmt.Sprintf("---\nname: expert-%d\ndescription: %s\ntools: Read, Write, Edit, Bash, Glob, Grep\nmodel: sonnet\n---\n%s",
			i, strings.Repeat("Use this agent to design, review and tune services. ", 5), strings.Repeat("- Check each part against its requirements.\n", 125))
		settle(b, u.write(fmt.Sprintf(".drover/agents/expert-%d.md", i), text), time.Hour)
	}
	return u
}

func BenchmarkLoadingAThousandForTheFirstTime(b *testing.B) {
	u := withAThousand(b)
	for b.Loop() {
		Forget()
		require.Len(b, u.load().names(), 1009)
	}
}

func BenchmarkLoadingAThousandAgain(b *testing.B) {
	u := withAThousand(b)
	u.load()
	for b.Loop() {
		u.find("expert-999")
	}
}
