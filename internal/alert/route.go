package alert

import (
	"slices"

	"dqgate/internal/result"
)

// Check is one partition's outcome, with the node and trigger of the run that found it.
type Check struct {
	Node    string
	Trigger result.Trigger
	Table   *result.Table
}

// Settles reports whether the check leaves no channel with a trouble, so that those before it do not matter.
func (c Check) Settles() bool {
	return c.Table.Verdict == result.Passed && !c.Table.Partial && c.Trigger != result.Test && c.Trigger != result.Backfill
}

// Past is what was recorded before a run, oldest first.
type Past struct {
	// Same are checks of the same partition, and Earlier those of the partitions before it.
	Same, Earlier []Check
}

// Route returns one digest for each channel that has something new to hear of the run.
// pasts holds one item for each of run.Tables.
func Route(run *result.Run, pasts []Past, subscriptions []Subscription) map[string]Digest {
	audiences := map[string]audience{}
	for _, s := range subscriptions {
		for _, channel := range s.To {
			audiences[channel] = append(audiences[channel], s)
		}
	}
	digests := map[string]Digest{}
	for channel, audience := range audiences {
		var entries []Entry
		hearsError := false
		for i := range run.Tables {
			now := Check{Node: run.Node, Trigger: run.Trigger, Table: &run.Tables[i]}
			if entry, ok := audience.recall(pasts[i]).hear(now); ok {
				entries = append(entries, entry)
			}
			hearsError = hearsError || run.Error != "" && slices.ContainsFunc(audience.of(now), Subscription.wantsErrors)
		}
		if len(entries) > 0 || hearsError {
			digests[channel] = newDigest(run, entries)
		}
	}
	return digests
}

// audience is the subscriptions of one channel.
type audience []Subscription

func (a audience) of(c Check) audience {
	return slices.DeleteFunc(slices.Clone(a), func(s Subscription) bool { return !s.covers(c) })
}

// view is the table reduced to the troubles that the audience asked for, or nil if that leaves none.
func (a audience) view(t *result.Table) *result.Table {
	seen := *t
	seen.Results = nil
	if t.Verdict == result.NodeFailed {
		if slices.ContainsFunc(a, Subscription.wantsNodeFailure) {
			return &seen
		}
		return nil
	}
	for _, r := range t.Results {
		if r.Status.Troubled() && slices.ContainsFunc(a, func(s Subscription) bool { return s.wantsResult(r) }) {
			seen.Results = append(seen.Results, r)
		}
	}
	if len(seen.Results) == 0 {
		return nil
	}
	return &seen
}

// heard is the view that the audience got of a check.
func (a audience) heard(c *Check) *result.Table {
	if c == nil {
		return nil
	}
	return a.of(*c).view(c.Table)
}

// continuesBackfill keeps a scheduler's backfill, which is one run for each partition, to one alert for a stretch
// of partitions with the same rules in trouble.
func (a audience) continuesBackfill(now Check, trouble *result.Table, previous *Check) bool {
	before := a.heard(previous)
	if before == nil || now.Trigger != result.Backfill || previous.Trigger != result.Backfill {
		return false
	}
	return trouble.Verdict == before.Verdict &&
		!slices.ContainsFunc(trouble.Results, func(r result.Result) bool { return !hasRule(before.Results, r) })
}
