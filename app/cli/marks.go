package cli

import (
	"fmt"
	"strconv"
	"strings"

	"drover/backend/engine"
	"drover/backend/view"
)

func describeMarks(agent string, marks view.Marks) string {
	lines := []string{fmt.Sprintf("\n? %s is the first to use %s. Which of its tools only read? They will run without asking.", agent, marks.Server)}
	for i, mark := range marks.Tools {
		tick := " "
		if mark.Reading {
			tick = "x"
		}
		lines = append(lines, fmt.Sprintf("%3d [%s] %s  %s", i+1, tick, mark.Name, mark.Description))
	}
	return strings.Join(lines, "\n")
}

// parseMarks takes a yes for the preselected tools, or the numbers of others.
func parseMarks(line string, marks view.Marks) (answer engine.Answer, understood bool) {
	answer, isYes := parseAnswer(line, false)
	answer.Decision = "once"
	if isYes {
		for _, mark := range marks.Tools {
			if mark.Reading {
				answer.Reading = append(answer.Reading, mark.Name)
			}
		}
		return answer, true
	}
	numbers := strings.Fields(strings.ReplaceAll(line, ",", " "))
	for _, typed := range numbers {
		number, err := strconv.Atoi(typed)
		if err != nil || number < 0 || number > len(marks.Tools) {
			return answer, false
		}
		if number > 0 {
			answer.Reading = append(answer.Reading, marks.Tools[number-1].Name)
		}
	}
	return answer, len(numbers) > 0
}
