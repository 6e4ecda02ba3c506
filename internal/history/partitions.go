package history

import (
	"context"
	"slices"
	"time"

	"dqgate/internal/result"
)

// Partition is a partition's status in brief.
type Partition struct {
	Table, Label        string
	Period, ScheduledAt time.Time
	// RunID and the fields below it come from the latest full run. It is empty if there was none.
	RunID     string
	CheckedAt time.Time
	Verdict   result.Verdict
	Rows      *int64
	QScore    *float64
	Domain    string
	Weight    float64
	Approved  bool
	Rewriting bool

	checkID int64
	outcome string
}

// Lets reports whether downstream tasks may read the partition.
func (p Partition) Lets() bool { return !p.Rewriting && (p.Verdict.Lets() || p.Approved) }

// Conditions on dq_partitions p. isStopped is spelt as the index of such partitions is.
const (
	isApproved = `EXISTS (SELECT 1 FROM dq_approvals a
		WHERE a.table_name = p.table_name AND a.label = p.label AND a.outcome = p.outcome)`
	isStopped = `(verdict NOT IN ('passed', 'warned') OR rewriting_since IS NOT NULL)`
	isHeld    = `(` + isStopped + ` AND (rewriting_since IS NOT NULL OR NOT ` + isApproved + `))`

	partitionColumns = `p.table_name, p.label, p.period, p.scheduled_at, p.run_id, p.check_id, p.read_at, p.verdict, p.outcome,
		p.row_count, p.q_score, p.domain_name, p.weight, p.rewriting_since IS NOT NULL AS rewriting,
		CASE WHEN p.verdict = 'passed' THEN FALSE ELSE ` + isApproved + ` END AS approved`
)

type partitionRow struct {
	Table       string `db:"table_name"`
	Label       string
	Period      micros
	ScheduledAt micros `db:"scheduled_at"`
	RunID       string `db:"run_id"`
	CheckID     int64  `db:"check_id"`
	ReadAt      micros `db:"read_at"`
	Verdict     result.Verdict
	Outcome     string
	Rows        *int64   `db:"row_count"`
	QScore      *float64 `db:"q_score"`
	Domain      string   `db:"domain_name"`
	Weight      float64
	Rewriting   bool
	Approved    bool
}

func (r partitionRow) partition() Partition {
	return Partition{
		Table: r.Table, Label: r.Label, Period: r.Period.time(), ScheduledAt: r.ScheduledAt.time(),
		RunID: r.RunID, CheckedAt: r.ReadAt.time(), Verdict: r.Verdict, Rows: r.Rows, QScore: r.QScore,
		Domain: r.Domain, Weight: r.Weight, Approved: r.Approved, Rewriting: r.Rewriting,
		checkID: r.CheckID, outcome: r.Outcome,
	}
}

func (s session) partitions(ctx context.Context, clauses string, args ...any) ([]Partition, error) {
	return selectAs(ctx, s, partitionRow.partition, `SELECT `+partitionColumns+` FROM dq_partitions p `+clauses, args...)
}

// Partitions lists up to limit of a table's partitions, newest first, from the period until (zero for the newest).
func (s *Store) Partitions(ctx context.Context, table string, until time.Time, limit int) ([]Partition, error) {
	return s.partitions(ctx, `WHERE table_name = ? AND period <= ? ORDER BY period DESC LIMIT ?`, table, orEnd(until), limit)
}

// Held lists up to limit partitions that stop their downstream tasks, newest first, and counts them all.
func (s *Store) Held(ctx context.Context, limit int) (held []Partition, total int, err error) {
	if held, err = s.partitions(ctx, `WHERE `+isHeld+` ORDER BY period DESC, table_name LIMIT ?`, limit); err != nil {
		return nil, 0, err
	}
	if total = len(held); total == limit {
		err = s.get(ctx, &total, `SELECT count(*) FROM dq_partitions p WHERE `+isHeld)
	}
	return held, total, err
}

// withNames hops along the index from one table's name to the next, where DISTINCT would read all of it.
// Its last name is NULL.
const withNames = `
	WITH RECURSIVE names (name) AS (
		SELECT min(table_name) FROM dq_partitions
		UNION ALL
		SELECT (SELECT min(table_name) FROM dq_partitions WHERE table_name > name) FROM names WHERE name IS NOT NULL)`

// Tables lists the tables that have a partition's status, by name.
func (s *Store) Tables(ctx context.Context) (names []string, err error) {
	err = s.all(ctx, &names, withNames+` SELECT name FROM names WHERE name IS NOT NULL`)
	return names, err
}

// Recent has the newest partitions of every table, up to count of each, oldest first.
func (s *Store) Recent(ctx context.Context, count int) (map[string][]Partition, error) {
	partitions, err := selectAs(ctx, s.session, partitionRow.partition, withNames+`,
		cutoffs AS MATERIALIZED (
			SELECT name, coalesce((SELECT period FROM dq_partitions WHERE table_name = name ORDER BY period DESC LIMIT 1 OFFSET ?), ?) AS cutoff
			FROM names)
		SELECT `+partitionColumns+` FROM cutoffs CROSS JOIN dq_partitions p WHERE p.table_name = name AND p.period >= cutoff`,
		count-1, time.Time{})
	recent := map[string][]Partition{}
	for _, p := range partitions {
		recent[p.Table] = append(recent[p.Table], p)
	}
	for name, list := range recent {
		slices.SortFunc(list, func(a, b Partition) int { return a.Period.Compare(b.Period) })
		recent[name] = list[max(0, len(list)-count):]
	}
	return recent, err
}

// LastGood names the newest partition before a period that lets downstream run. If a tag ends at that
// partition or a later one, the tag is named instead, as tag:NAME. It is empty when there is neither.
func (s *Store) LastGood(ctx context.Context, table string, before time.Time) (string, error) {
	good, err := first(s.partitions(ctx, `WHERE table_name = ? AND period < ? AND NOT `+isHeld+` ORDER BY period DESC LIMIT 1`,
		table, before))
	if err != nil {
		return "", err
	}
	tag, err := first(s.tags(ctx, `WHERE table_name = ? AND to_period < ? ORDER BY to_period DESC, tagged_at DESC LIMIT 1`,
		table, before))
	switch {
	case err != nil:
		return "", err
	case tag != nil && (good == nil || !tag.To.Before(good.Period)):
		return "tag:" + tag.Name, nil
	case good != nil:
		return good.Label, nil
	default:
		return "", nil
	}
}

// ScheduledAt is the scheduled time of a partition's latest full run, and whether it had one.
func (s *Store) ScheduledAt(ctx context.Context, table, partition string) (time.Time, bool, error) {
	p, err := first(s.partitions(ctx, `WHERE table_name = ? AND label = ? AND run_id <> ''`, table, partition))
	if p == nil {
		return time.Time{}, false, err
	}
	return p.ScheduledAt, true, nil
}

// BeginRewrite marks a partition as being rewritten, until a full run of the new data is recorded.
func (s *Store) BeginRewrite(ctx context.Context, table, partition string, period time.Time) error {
	return s.write(ctx, func(tx session) error {
		_, err := tx.exec(ctx, `
			INSERT INTO dq_partitions (table_name, label, period, rewriting_since) VALUES (?, ?, ?, ?)
			ON CONFLICT (table_name, label) DO UPDATE SET rewriting_since = excluded.rewriting_since`,
			table, partition, period, time.Now())
		return err
	})
}

// orEnd reads the zero time as the end of time.
func orEnd(t time.Time) time.Time {
	if t.IsZero() {
		return time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	}
	return t
}
