package api

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/agent"
)

// BenchmarkListingAThousandAgents reads and encodes agents of the size that published ones have.
func BenchmarkListingAThousandAgents(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	home, longAgo := b.TempDir(), time.Now().Add(-time.Hour)
	require.NoError(b, os.Mkdir(agent.HomeFolder(home), 0o700))
	for i := range 1000 {
		path := filepath.Join(agent.HomeFolder(home), fmt.Sprintf("expert-%d.md", i))
		text := fmt.Sprintf("---\nname: expert-%d\ndescription: %s\ntools: Read, Write, Edit, Bash, Glob, Grep\nmodel: sonnet\n---\n%s",
			i, strings.Repeat("Use this agent to design, review and tune services. ", 5), strings.Repeat("- Check each part against its requirements.\n", 125))
		require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
		require.NoError(b, os.Chtimes(path, longAgo, longAgo))
	}
	for name, before := range map[string]func(){"first": agent.Forget, "again": func() {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				before()
				listing := ListAgents(home, "")
				require.Greater(b, len(listing.Agents), 1000)
				require.NoError(b, json.NewEncoder(io.Discard).Encode(listing))
			}
		})
	}
}
