package guide

import (
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
	"drover/backend/prompt"
)

// enoughWords is how many words a request must share with a tool to be about it.
const enoughWords = 2

var nameBreaks = strings.NewReplacer("_", " ", ".", " ")

func sharedWith(asked []string, words string) int {
	return intent.Shared(asked, intent.Stems(nameBreaks.Replace(words)))
}

// Purpose is a served tool's own name and the first sentence about it.
func Purpose(tool llm.ToolSpec) string {
	sentence, _, _ := strings.Cut(tool.Description, ". ")
	return shortName(tool.Name) + ": " + prompt.Headline(sentence, 100)
}

func shortName(name string) string {
	return strings.TrimPrefix(name, mcpconfig.Prefix+mcpconfig.ServerOf(name)+"__")
}

var serverWord = regexp.MustCompile(`[\w/@-]+(\.\w+)*`)

func hasWord(text, name string) bool {
	return slices.ContainsFunc(serverWord.FindAllString(text, -1), func(word string) bool { return strings.EqualFold(word, name) })
}

// servedBy names the agent whose servers a request is about, or is empty. The user's own agents come first.
func servedBy(text string, agents []agent.Definition) string {
	asked := intent.Stems(text)
	for _, candidate := range agents {
		if slices.ContainsFunc(candidate.Servers, func(server string) bool { return hasWord(text, server) }) ||
			slices.ContainsFunc(candidate.ServerTools, func(purpose string) bool { return sharedWith(asked, purpose) >= enoughWords }) {
			return candidate.Name
		}
	}
	return ""
}
