package history

import (
	"cmp"
	"context"
	"strings"
	"time"

	"dqgate/internal/result"
)

// Filter selects checks. A zero field selects all.
type Filter struct {
	Table, Node, Rule string
	// Partition is any part of a partition's label, such as 2027-01.
	Partition string
	// Status is a verdict, or a result's status: that of Rule, if given, and else that of any rule.
	// Without Rule, pass means that all passed.
	Status  string
	Trigger result.Trigger
	// Since and Until bound the time at which the run started. Until is excluded.
	Since, Until time.Time
	// Before is the Cursor of the previous page's last check.
	Before int64
	// Limit defaults to 50.
	Limit int
}

// Check is one partition of one table within a run, in brief.
type Check struct {
	Cursor      int64          `json:"-" db:"id"`
	RunID       string         `json:"run_id" db:"run_id"`
	Table       string         `json:"table" db:"table_name"`
	Partition   string         `json:"partition" db:"label"`
	Period      time.Time      `json:"period" db:"-"`
	ScheduledAt time.Time      `json:"scheduled_at" db:"-"`
	StartedAt   time.Time      `json:"started_at" db:"-"`
	Node        string         `json:"node"`
	Trigger     result.Trigger `json:"trigger" db:"run_trigger"`
	Verdict     result.Verdict `json:"verdict"`
	Partial     bool           `json:"partial" db:"is_partial"`
	Rows        *int64         `json:"rows" db:"row_count"`
	QScore      *float64       `json:"q_score" db:"q_score"`
	Seconds     float64        `json:"seconds"`
	// Passes to Fails count the results of each status.
	Passes   int `json:"pass"`
	Pendings int `json:"pending"`
	Warns    int `json:"warn"`
	Errors   int `json:"error"`
	Fails    int `json:"fail"`
}

type checkRow struct {
	Check
	StoredPeriod micros `db:"period"`
	Scheduled    micros `db:"scheduled_at"`
	Started      micros `db:"started_at"`
}

func (r checkRow) check() Check {
	r.Period, r.ScheduledAt, r.StartedAt = r.StoredPeriod.time(), r.Scheduled.time(), r.Started.time()
	return r.Check
}

// Runs lists past runs, last recorded first, with one entry for each table and partition that a run checked.
// An unknown status gives a Refusal.
func (s *Store) Runs(ctx context.Context, f Filter) ([]Check, error) {
	conditions := []string{"TRUE"}
	var args []any
	where := func(applies bool, condition string, values ...any) {
		if applies {
			conditions, args = append(conditions, condition), append(args, values...)
		}
	}
	where(f.Table != "", `table_name = ?`, f.Table)
	where(f.Node != "", `node = ?`, f.Node)
	where(f.Trigger != "", `run_trigger = ?`, string(f.Trigger))
	where(f.Partition != "", `replace(label, ?, '') <> label`, f.Partition)
	where(!f.Since.IsZero(), `started_at >= ?`, f.Since)
	where(!f.Until.IsZero(), `started_at < ?`, f.Until)
	where(f.Before > 0, `id < ?`, f.Before)

	anyRule := statusCondition(result.Status(f.Status))
	switch {
	case anyRule != "" && f.Rule != "":
		where(true, `id IN (SELECT check_id FROM dq_results WHERE rule_id = ? AND status = ?)`, f.Rule, f.Status)
	case anyRule != "":
		where(true, anyRule)
	case f.Status == "" || isVerdict(result.Verdict(f.Status)):
		where(f.Status != "", `verdict = ?`, f.Status)
		where(f.Rule != "", `id IN (SELECT check_id FROM dq_results WHERE rule_id = ?)`, f.Rule)
	default:
		return nil, refuse("unknown status %q: use a verdict (passed, warned, blocked, errored, node_failed) "+
			"or a rule's status (pass, pending, warn, error, fail)", f.Status)
	}
	return selectAs(ctx, s.session, checkRow.check,
		`SELECT * FROM dq_checks WHERE `+strings.Join(conditions, " AND ")+` ORDER BY id DESC LIMIT ?`,
		append(args, cmp.Or(max(f.Limit, 0), 50))...)
}

func statusCondition(status result.Status) string {
	return map[result.Status]string{
		result.Pass: `verdict = 'passed'`, result.Pending: `pendings > 0`,
		result.Warn: `warns > 0`, result.Error: `errors > 0`, result.Fail: `fails > 0`,
	}[status]
}

func isVerdict(v result.Verdict) bool {
	return v.Lets() || v == result.Blocked || v == result.Errored || v == result.NodeFailed
}
