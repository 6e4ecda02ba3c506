package alert

import (
	"fmt"
	"path"
)

// Subscription sends some of a run's troubles to some channels.
type Subscription struct {
	Tables   []string `yaml:"tables" doc:"Names or globs of tables. Default: all."`
	Nodes    []string `yaml:"nodes" doc:"Names or globs of the node that the run was started for. Default: any run."`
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
