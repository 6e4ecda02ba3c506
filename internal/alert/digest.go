package alert

import (
	"cmp"
	"slices"
	"time"
	"uuid"

	"dqgate/internal/result"
)

// A digest lists at most this many partitions, and problems of each. The rest are counted.
const (
	maxEntries  = 20
	maxProblems = 10
)

// Digest is all that one channel hears of one run. It is what the history stores and a webhook receives,
// so it holds nothing of the channel, and no value from a row.
type Digest struct {
	// ID stays the same when a delivery is tried again.
	ID             string          `json:"id"`
	Trial          bool            `json:"trial,omitempty"`
	RunID          string          `json:"run_id"`
	Verdict        result.Verdict  `json:"verdict"`
	Node           string          `json:"node"`
	Trigger        result.Trigger  `json:"trigger"`
	SchedulerRunID string          `json:"scheduler_run_id,omitempty"`
	ScheduledAt    time.Time       `json:"scheduled_at,omitzero"`
	StartedAt      time.Time       `json:"started_at"`
	Command        *result.Command `json:"command,omitempty"`
	Error          string          `json:"error,omitempty"`
	// Entries are the worst first.
	Entries     []Entry `json:"tables"`
	MoreEntries int     `json:"more_tables,omitempty"`
}

// Entry is the news of one partition.
type Entry struct {
	Table     string         `json:"table"`
	Partition string         `json:"partition"`
	Verdict   result.Verdict `json:"verdict"`
	// DownstreamBlocked is also set when downstream tasks are skipped.
	DownstreamBlocked bool `json:"downstream_blocked"`
	Unpartitioned     bool `json:"unpartitioned,omitempty"`
	// Recovery is set when an earlier trouble has gone.
	Recovery *Recovery `json:"recovery,omitempty"`
	LastGood string    `json:"last_good,omitempty"`
	// Problems are the worst first.
	Problems     []Problem `json:"problems"`
	MoreProblems int       `json:"more_problems,omitempty"`
}

// Recovery names the check that was in trouble: the same partition before a rerun, or the one before it.
type Recovery struct {
	Partition string         `json:"partition"`
	Verdict   result.Verdict `json:"verdict"`
}

// Problem is one rule in trouble.
type Problem struct {
	Rule     string          `json:"id"`
	Kind     string          `json:"kind"`
	Column   string          `json:"column"`
	Strength result.Strength `json:"strength"`
	Status   result.Status   `json:"status"`
	Value    *float64        `json:"value"`
	Limit    string          `json:"limit,omitempty"`
	Message  string          `json:"message"`
	Hint     string          `json:"hint,omitempty"`
}

// Trial is the message of `dqgate alert test`.
func Trial(now time.Time) Digest {
	return Digest{ID: uuid.NewV4().String(), Trial: true, Verdict: result.Passed, Trigger: result.Test, ScheduledAt: now, StartedAt: now, Entries: []Entry{}}
}

func newDigest(run *result.Run, entries []Entry) Digest {
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(b.urgency(), a.urgency()) })
	listed := min(len(entries), maxEntries)
	return Digest{
		ID: uuid.NewV4().String(), RunID: run.ID, Verdict: run.Verdict, Node: run.Node, Trigger: run.Trigger,
		SchedulerRunID: run.SchedulerRunID, ScheduledAt: run.ScheduledAt, StartedAt: run.StartedAt,
		Command: run.Command, Error: run.Error,
		Entries: append([]Entry{}, entries[:listed]...), MoreEntries: len(entries) - listed,
	}
}

func (e Entry) urgency() int {
	if e.Recovery != nil {
		return -1
	}
	return slices.Index([]result.Verdict{result.Warned, result.Errored, result.Blocked, result.NodeFailed}, e.Verdict)
}

func newEntry(t *result.Table) Entry {
	return Entry{
		Table: t.Name, Partition: t.Partition, Unpartitioned: t.Unpartitioned, Verdict: t.Verdict,
		DownstreamBlocked: !t.Verdict.Lets(), LastGood: t.LastGood, Problems: []Problem{},
	}
}

func troubleEntry(t *result.Table) Entry {
	weight := func(r result.Result) int {
		if r.Blocks() {
			return 10 + r.Status.Severity()
		}
		return r.Status.Severity()
	}
	results := slices.SortedStableFunc(slices.Values(t.Results), func(a, b result.Result) int { return cmp.Compare(weight(b), weight(a)) })
	entry := newEntry(t)
	for _, r := range results[:min(len(results), maxProblems)] {
		entry.Problems = append(entry.Problems, Problem{
			Rule: r.ID, Kind: r.Kind, Column: r.Column, Strength: r.Strength, Status: r.Status,
			Value: r.Value, Limit: r.Limit, Message: r.Message, Hint: r.Hint,
		})
	}
	entry.MoreProblems = len(results) - len(entry.Problems)
	return entry
}

func recoveryEntry(now, before *result.Table) Entry {
	entry := newEntry(now)
	entry.Recovery = &Recovery{Partition: before.Partition, Verdict: before.Verdict}
	return entry
}

// JSON is the digest as the history stores it.
func (d Digest) JSON() []byte { return encode(d) }
