package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqgate/internal/result"
	"dqgate/internal/rule"
)

// job is one table's share of a run.
type job struct {
	table *rule.Table
	rules []*rule.Rule
	// times are the scheduled times of its partitions, oldest first.
	times []time.Time
	// newest is the period of the last of them, in whichever batch of a backfill.
	newest time.Time
	// partial is set where an enabled rule is left out.
	partial bool
	request *Request
	now     time.Time
}

func (j *job) during(times []time.Time) *job {
	part := *j
	part.times = times
	return &part
}

func (j *job) concurrency() int { return cmp.Or(max(j.request.Concurrency, 0), defaultConcurrency) }

// entry is a partition's record before anything is known of its rows.
func (j *job) entry(scheduled time.Time) result.Table {
	t, at := j.table, j.table.At(scheduled)
	return result.Table{
		Name: t.Label(), Source: t.Source, Partition: at.Label, Unpartitioned: !t.HasPast(), Period: at.Start, ScheduledAt: scheduled,
		Domain: t.Domain, Weight: t.ScoreWeight(), Partial: j.partial, OnFail: t.OnFail,
	}
}

// named reports whether any pattern is the name, or a glob that matches it. With no pattern, every name is.
func named(patterns []string, name string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return rule.Globs(pattern, name) })
}

// Tables lists the project's tables that the names or globs select. Each of them must select one.
func (g *Gate) Tables(patterns []string) ([]*rule.Table, error) {
	var labels []string
	for _, t := range g.Project.Tables {
		labels = append(labels, t.Label())
	}
	if err := requireEach(patterns, labels, "table"); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(g.Project.Tables), func(t *rule.Table) bool { return !named(patterns, t.Label()) }), nil
}

// requireEach refuses a pattern that selects nothing, since a misspelt one would otherwise pass unchecked.
func requireEach(patterns, names []string, what string) error {
	for _, pattern := range patterns {
		if !slices.ContainsFunc(names, func(name string) bool { return rule.Globs(pattern, name) }) {
			return fmt.Errorf("no %s matches %q; %s", what, pattern, choices(what, names))
		}
	}
	return nil
}

func choices(what string, names []string) string {
	const shown = 12
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	switch {
	case len(names) == 0:
		return fmt.Sprintf("the rule files name no %s", what)
	case len(names) > shown:
		return fmt.Sprintf("the %ss are %s and %d more", what, strings.Join(names[:shown], ", "), len(names)-shown)
	default:
		return fmt.Sprintf("the %ss are: %s", what, strings.Join(names, ", "))
	}
}

func (g *Gate) selectJobs(request Request, now time.Time) ([]*job, error) {
	tables, err := g.Tables(request.Tables)
	if err != nil {
		return nil, err
	}
	var jobs []*job
	var nodes, ids []string
	for _, t := range tables {
		if nodes = append(nodes, t.Nodes...); request.Node != "" && !slices.Contains(t.Nodes, request.Node) {
			continue
		}
		j := &job{table: t, request: &request, now: now}
		for _, r := range t.Rules {
			if !r.Active() && !request.Test {
				continue
			}
			if ids = append(ids, r.ID); named(request.Rules, r.ID) {
				j.rules = append(j.rules, r)
			} else {
				j.partial = j.partial || r.Active()
			}
		}
		if len(j.rules) > 0 {
			jobs = append(jobs, j)
		}
	}
	switch {
	case request.Node != "" && !slices.Contains(nodes, request.Node):
		return nil, fmt.Errorf("no table names the node %q; %s", request.Node, choices("node", nodes))
	case len(ids) == 0:
		return nil, errors.New("no rule is enabled for this run; dqgate test runs disabled rules too")
	}
	return jobs, requireEach(request.Rules, ids, "rule")
}
