package alert

import (
	"slices"

	"dqgate/internal/result"
)

// nodeFailure stands for a failed node among a partition's troubles.
var nodeFailure = result.Result{Kind: string(result.NodeFailed), Strength: result.Strong, Status: result.Error}

// incident is a trouble that a channel has heard of, and has not heard the end of.
type incident struct {
	// check is the last one that the channel heard of.
	check    Check
	troubles []result.Result
	// partial is set while no run of all the rules has found it. Only then can a run of some of them end it.
	partial bool
}

// memory is what one channel knows of one table. It is rebuilt by going through the past checks, since
// the latest alone may be one that the channel did not hear of.
type memory struct {
	audience  audience
	partition string
	// open is the incident of the partition at hand, and inherited that of an earlier one.
	open, inherited *incident
	// latest is the newest check so far, and previous that of the partition before.
	latest, previous *Check
}

func (a audience) recall(past Past) *memory {
	m := &memory{audience: a}
	for _, c := range slices.Concat(past.Earlier, past.Same) {
		m.hear(c)
	}
	return m
}

// hear takes in a check, and returns what is new in it.
func (m *memory) hear(c Check) (Entry, bool) {
	if c.Trigger == result.Test {
		return Entry{}, false
	}
	if c.Table.Partition != m.partition {
		if m.open != nil {
			m.inherited = m.open
		}
		m.partition, m.open, m.previous = c.Table.Partition, nil, m.latest
	}
	m.latest = &c
	if trouble := m.audience.heard(&c); trouble != nil {
		known := m.open.includes(trouble) || m.audience.continuesBackfill(c, trouble, m.previous)
		m.open, m.inherited = m.open.with(c, trouble), nil
		return troubleEntry(trouble), !known
	}
	current := &m.open
	if m.open == nil {
		current = &m.inherited
	}
	before := *current
	if before == nil || !c.Table.Verdict.Lets() || c.Table.Approval != nil || m.audience.of(before.check).view(c.Table) != nil {
		return Entry{}, false
	}
	// A backfill's good partitions are no news. They say nothing of today's either, so only its own incident ends.
	quiet := m.open == nil && c.Trigger == result.Backfill
	if quiet && before.check.Trigger != result.Backfill {
		return Entry{}, false
	}
	if left := before.left(c.Table); len(left) > 0 {
		before.troubles = left
		return Entry{}, false
	}
	*current = nil
	return recoveryEntry(c.Table, before.check.Table), !quiet
}

func troublesOf(t *result.Table) []result.Result {
	if t.Verdict == result.NodeFailed {
		return []result.Result{nodeFailure}
	}
	return t.Results
}

// includes reports whether the trouble is the incident over again, as far as the rules that ran can tell.
func (i *incident) includes(trouble *result.Table) bool {
	if i == nil {
		return false
	}
	now, before := result.Table{Results: troublesOf(trouble)}, result.Table{Results: slices.Clone(i.troubles)}
	if trouble.Partial {
		before.Results = slices.DeleteFunc(before.Results, func(r result.Result) bool { return !hasRule(now.Results, r) })
	}
	return now.Outcome() == before.Outcome()
}

// with is the incident after a check that found trouble. The receiver may be nil.
func (i *incident) with(c Check, trouble *result.Table) *incident {
	next := &incident{check: c, troubles: troublesOf(trouble), partial: trouble.Partial}
	if i != nil && trouble.Partial {
		others := slices.DeleteFunc(i.left(c.Table), func(r result.Result) bool { return hasRule(next.troubles, r) })
		next.troubles, next.partial = slices.Concat(others, next.troubles), i.partial
	}
	return next
}

// left lists the troubles that a check does not show to be over. A warning that became a failure is not,
// and neither is a failure that could not be checked again.
func (i *incident) left(now *result.Table) []result.Result {
	if now.Partial && !i.partial || now.Verdict == result.NodeFailed {
		return slices.Clone(i.troubles)
	}
	return slices.DeleteFunc(slices.Clone(i.troubles), func(old result.Result) bool {
		ran := !now.Partial || builtIn(old)
		for _, r := range now.Results {
			if r.ID != old.ID {
				continue
			}
			// A rule that could not be checked may not have got as far as its columns.
			if ran = true; r.Status == result.Error || r.Status == result.Fail && sameRule(r, old) {
				return false
			}
		}
		return ran
	})
}

// builtIn reports whether every run looks for the trouble, whichever rules it selects.
func builtIn(r result.Result) bool {
	return r.Kind == nodeFailure.Kind || r.Kind == "not_empty" || r.Kind == "export"
}

func hasRule(results []result.Result, r result.Result) bool {
	return slices.ContainsFunc(results, func(o result.Result) bool { return sameRule(o, r) })
}

func sameRule(a, b result.Result) bool {
	return a.ID == b.ID && a.Column == b.Column && a.Metric == b.Metric
}
