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

// Past is what was recorded before a run. Either check is nil where there is none.
type Past struct {
	// Same is the latest full check of the same partition, and Previous that of the partition before it.
	Same, Previous *Check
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
			if entry, ok := audience.news(now, pasts[i]); ok {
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

func (a audience) news(now Check, past Past) (Entry, bool) {
	if trouble := a.heard(&now); trouble != nil {
		if repeats(trouble, a.heard(past.Same)) || a.continuesBackfill(now, trouble, past.Previous) {
			return Entry{}, false
		}
		return troubleEntry(trouble), true
	}
	before := past.Same
	if before == nil && now.Trigger != result.Backfill {
		before = past.Previous
	}
	if now.Trigger != result.Test && a.recovered(now.Table, before) {
		return recoveryEntry(now.Table, before.Table), true
	}
	return Entry{}, false
}

func repeats(now, before *result.Table) bool {
	if before == nil {
		return false
	}
	if now.Partial {
		same := *before
		same.Results = slices.DeleteFunc(slices.Clone(before.Results), func(r result.Result) bool { return !hasRule(now.Results, r) })
		before = &same
	}
	return now.Outcome() == before.Outcome()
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

// recovered asks more than that the audience has nothing to hear: a warning that became a failure,
// or a failure that could not be checked again, is no recovery.
func (a audience) recovered(now *result.Table, before *Check) bool {
	heard := a.heard(before)
	if heard == nil || now.Partial || !now.Verdict.Lets() || now.Approval != nil || a.of(*before).view(now) != nil {
		return false
	}
	return !slices.ContainsFunc(now.Results, func(r result.Result) bool {
		return r.Status.Severity() > result.Warn.Severity() && hasRule(heard.Results, r)
	})
}

func hasRule(results []result.Result, r result.Result) bool {
	return slices.ContainsFunc(results, func(o result.Result) bool {
		return o.ID == r.ID && o.Column == r.Column && o.Metric == r.Metric
	})
}
