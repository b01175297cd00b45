//go:build linux && window

package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWindowSavesWhatIsTypedInTheAgentEditor(t *testing.T) {
	const path, header = "project/.drover/agents/helper.md", "---\nname: helper # mine\ndescription: Helps.\n---\n"
	u := newUser(t)
	u.write(path, header+"Work.\n")
	w := u.openWindow()
	w.click(`[aria-label="Pages"] button`, "Agents")
	w.click(`.cm-content[aria-label="Instructions"]`, "Work.")
	require.NoError(t, w.xdotool("type", " Be brief."))
	w.shows(`.cm-content`, "Work. Be brief.")
	assert.Contains(t, w.evaluate(`getComputedStyle(document.querySelector(".cm-scroller")).fontFamily`), "JetBrains Mono",
		"the page's security policy lets CodeMirror add its styles")
	require.NoError(t, w.xdotool("key", "ctrl+s"))
	w.shows("li", "Saved helper.md.")
	assert.Equal(t, header+"Work. Be brief.\n", u.read(path))
}
