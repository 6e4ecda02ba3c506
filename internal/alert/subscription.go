package alert

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"dqgate/internal/result"
)

// Subscription sends some of a run's troubles to some channels.
type Subscription struct {
	Tables   []string `yaml:"tables" doc:"Names or globs of tables. Default: all."`
	Nodes    []string `yaml:"nodes" doc:"Names or globs of the node that the run was started for. Default: any run."`
	Triggers []string `yaml:"triggers" enum:"scheduled,backfill,manual" doc:"Only runs with these triggers. Default: all three."`
	When     []string `yaml:"when" enum:"warn,fail,error,node_failed" doc:"The statuses to hear of. error includes node_failed. Default: fail and error."`
	Strength string   `yaml:"strength" enum:"strong,weak" doc:"Only rules of this strength. Default: both."`
	To       []string `yaml:"to" required:"true" doc:"The names of the channels."`
}

// Validate reports malformed globs. That the channels in To exist is for the loader to check.
func (s Subscription) Validate(complain func(key, message, hint string)) {
	globs := func(key string, patterns []string) {
		for _, pattern := range patterns {
			if _, err := path.Match(pattern, ""); err != nil {
				complain(key, fmt.Sprintf("%q is not a valid glob", pattern), "* stands for any text, ? for one character, [ab] for one of several")
			}
		}
	}
	globs("tables", s.Tables)
	globs("nodes", s.Nodes)
	if s.To != nil && len(s.To) == 0 {
		complain("to", "to names no channel", "")
	}
}

// CoversTable reports whether the subscription applies to some runs of a table.
func (s Subscription) CoversTable(name string) bool { return matchesAny(s.Tables, name) }

// Statuses are those that the subscription hears of.
func (s Subscription) Statuses() []string {
	if len(s.When) == 0 {
		return []string{string(result.Fail), string(result.Error)}
	}
	return s.When
}

// covers reports whether the subscription applies to a table in a run of this node and trigger.
func (s Subscription) covers(c Check) bool {
	return s.CoversTable(c.Table.Name) &&
		(len(s.Nodes) == 0 || c.Node != "" && matchesAny(s.Nodes, c.Node)) &&
		s.coversTrigger(c.Trigger)
}

func (s Subscription) coversTrigger(trigger result.Trigger) bool {
	return trigger != result.Test && (len(s.Triggers) == 0 || slices.Contains(s.Triggers, string(trigger)))
}

func (s Subscription) wantsStatus(status result.Status) bool {
	return slices.Contains(s.Statuses(), string(status))
}

func (s Subscription) wantsResult(r result.Result) bool {
	return s.wantsStatus(r.Status) && (s.Strength == "" || s.Strength == string(r.Strength))
}

// wantsErrors is about errors of no rule. They stop downstream, as a strong rule's do.
func (s Subscription) wantsErrors() bool {
	return s.wantsResult(result.Result{Status: result.Error, Strength: result.Strong})
}

func (s Subscription) wantsNodeFailure() bool {
	return s.wantsErrors() || slices.Contains(s.When, string(result.NodeFailed))
}

// matchesAny ignores letter case, and lets * cross the slashes of a table that is a file path.
func matchesAny(globs []string, name string) bool {
	fold := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
	return len(globs) == 0 || slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(fold(glob), fold(name)) // Validate has refused malformed globs
		return matched || glob == name
	})
}
