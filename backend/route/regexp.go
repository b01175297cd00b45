package route

import "regexp"

// match is a regular expression's match, with its groups by name and its offsets in the whole text.
type match struct {
	pattern *regexp.Regexp
	text    string
	from    int
	at      []int
}

// find returns the first match at or after an offset, or nil.
func find(pattern *regexp.Regexp, text string, from int) *match {
	at := pattern.FindStringSubmatchIndex(text[from:])
	if at == nil {
		return nil
	}
	return &match{pattern, text, from, at}
}

func (m *match) start() int { return m.from + m.at[0] }

func (m *match) end() int { return m.from + m.at[1] }

func (m *match) endOf(group string) int { return m.from + m.at[2*m.pattern.SubexpIndex(group)+1] }

func (m *match) group(name string) string {
	start := m.at[2*m.pattern.SubexpIndex(name)]
	if start < 0 {
		return ""
	}
	return m.text[m.from+start : m.endOf(name)]
}
