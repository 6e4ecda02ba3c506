package demo_test

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"dqgate/internal/cli"
	"dqgate/internal/demo"
)

func tour(t *testing.T, now time.Time) string {
	t.Helper()
	t.Chdir(t.TempDir())
	var out strings.Builder
	gate := func(w io.Writer, args ...string) int { return cli.Main(args, nil, w, &out) }
	if err := (demo.Tour{Out: &out, Now: now, Gate: gate}).Run(t.Context()); err != nil {
		t.Fatalf("%v\n%s", err, out.String())
	}
	return out.String()
}

// The rows depend on the weekday on which the demo is run, and on nothing else.
func TestTheStoryHoldsOnEveryWeekday(t *testing.T) {
	for day := range 7 {
		text := tour(t, time.Date(2026, 3, 1+day, 12, 0, 0, 0, time.UTC))
		var troubled []string
		for _, match := range regexp.MustCompile(`(?m)^(?:  (FAIL|WARN|ERROR|PENDING) +(\w+)|(PASSED|WARNED|BLOCKED))`).FindAllString(text, -1) {
			troubled = append(troubled, strings.Fields(match)...)
		}
		if got, want := strings.Join(troubled, " "), "PASSED FAIL keys FAIL status WARN email BLOCKED FAIL volume FAIL channel_mix BLOCKED"; got != want {
			t.Errorf("got %s, want %s\n%s", got, want, text)
		}
	}
}

func TestEachSuggestionWorks(t *testing.T) {
	_, suggestions, _ := strings.Cut(tour(t, time.Now()), "cd "+demo.Dir+"\n")
	t.Chdir(demo.Dir)
	commands := regexp.MustCompile(`(?m)^  dqgate (.*)`).FindAllStringSubmatch(suggestions, -1)
	wants := []struct {
		exit int
		text string
	}{{1, "PAID"}, {1, "would have blocked 2 of 30 partitions"}, {0, "channel_mix  ▁"}, {0, ": outage"}, {0, "APPROVED"}, {0, "web console"}}
	if len(commands) != len(wants) {
		t.Fatalf("the suggestions are:\n%s", suggestions)
	}
	for i, command := range commands {
		args := strings.Fields(command[1])
		if args[0] == "serve" {
			args = append(args, "--help") // it would not return
		}
		var out strings.Builder
		if exit := cli.Main(args, nil, &out, &out); exit != wants[i].exit || !strings.Contains(out.String(), wants[i].text) {
			t.Errorf("dqgate %s exited %d:\n%s", command[1], exit, out.String())
		}
	}
}
