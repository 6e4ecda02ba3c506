package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"dqgate/internal/result"
)

// Record stores a run with the values that it measured and the alerts that it owes: all of it, or nothing.
// Samples of rows are left out.
func (s *Store) Record(ctx context.Context, run *result.Run, points []Point, alerts []Alert) error {
	if run.ID == "" {
		return errors.New("history: the run has no id")
	}
	head := *run
	head.Tables = nil
	doc, err := encode(head)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, `INSERT INTO dq_runs (id, started_at, doc) VALUES (?, ?, ?)`, run.ID, run.StartedAt, doc); err != nil {
			return err
		}
		full := map[int64]*result.Table{}
		for i := range run.Tables {
			table := &run.Tables[i]
			id, err := tx.insertCheck(ctx, run, table)
			if err != nil {
				return err
			}
			if !table.Partial {
				full[id] = table
			}
		}
		// Every writer locks partitions, and then points, in the same order, so that none deadlock.
		for _, id := range slices.SortedFunc(maps.Keys(full), func(a, b int64) int {
			return cmp.Or(cmp.Compare(full[a].Name, full[b].Name), cmp.Compare(full[a].Partition, full[b].Partition), cmp.Compare(a, b))
		}) {
			if err := tx.setStatus(ctx, run, full[id], id); err != nil {
				return err
			}
		}
		if err := tx.savePoints(ctx, points); err != nil {
			return err
		}
		return tx.saveAlerts(ctx, run.ID, alerts)
	})
}

func (s session) insertCheck(ctx context.Context, run *result.Run, t *result.Table) (id int64, err error) {
	count := map[result.Status]int{}
	for _, r := range t.Results {
		count[r.Status]++
	}
	values := []any{
		run.ID, t.Name, t.Partition, t.Period, scheduledAt(run, t), run.StartedAt, run.Node, string(run.Trigger),
		string(t.Verdict), t.Partial, t.Rows, t.QScore, t.Seconds,
		count[result.Pass], count[result.Pending], count[result.Warn], count[result.Error], count[result.Fail],
	}
	err = s.get(ctx, &id, `
		INSERT INTO dq_checks (run_id, table_name, label, period, scheduled_at, started_at, node, run_trigger,
			verdict, is_partial, row_count, q_score, seconds, passes, pendings, warns, errors, fails)
		VALUES `+marks(len(values))+` RETURNING id`, values...)
	if err != nil {
		return 0, err
	}
	head := *t
	head.Results = nil
	doc, err := encode(head)
	if err != nil {
		return 0, err
	}
	if _, err := s.exec(ctx, `INSERT INTO dq_check_docs (check_id, doc) VALUES (?, ?)`, id, doc); err != nil {
		return 0, err
	}
	return id, s.insertResults(ctx, id, t.Results)
}

func (s session) insertResults(ctx context.Context, checkID int64, results []result.Result) error {
	rows := make([][]any, len(results))
	for i, r := range results {
		// A drift record is large, and charts of a rule's past do without it.
		drift, err := encode(r.Drift)
		if err != nil {
			return err
		}
		r.Drift, r.Samples = nil, nil
		doc, err := encode(r)
		if err != nil {
			return err
		}
		rows[i] = []any{checkID, i, r.ID, r.Column, r.Metric, string(r.Status), r.Value, string(r.Unit), doc, drift}
	}
	return s.insert(ctx, `
		INSERT INTO dq_results (check_id, ordinal, rule_id, column_name, metric, status, value, unit, doc, drift_doc)
		VALUES %s`, rows)
}

// setStatus makes a full check its partition's latest. A slow run may finish after the data has been written
// again, so a pass never replaces a check that read the data later, and a run does not end a rewrite that began
// while it was reading.
func (s session) setStatus(ctx context.Context, run *result.Run, t *result.Table, checkID int64) error {
	readAt := dataReadAt(run)
	_, err := s.exec(ctx, `
		INSERT INTO dq_partitions AS p (table_name, label, period, run_id, check_id, scheduled_at, read_at,
			verdict, outcome, row_count, q_score, domain_name, weight)
		VALUES `+marks(13)+`
		ON CONFLICT (table_name, label) DO UPDATE SET
			period = excluded.period, run_id = excluded.run_id, check_id = excluded.check_id,
			scheduled_at = excluded.scheduled_at, verdict = excluded.verdict, outcome = excluded.outcome,
			row_count = excluded.row_count, q_score = excluded.q_score,
			domain_name = excluded.domain_name, weight = excluded.weight,
			read_at = CASE WHEN p.read_at > excluded.read_at THEN p.read_at ELSE excluded.read_at END,
			rewriting_since = CASE WHEN ? OR p.rewriting_since <= excluded.read_at THEN NULL ELSE p.rewriting_since END
		WHERE p.run_id = '' OR p.read_at <= excluded.read_at OR ?`,
		t.Name, t.Partition, t.Period, run.ID, checkID, scheduledAt(run, t), readAt,
		string(t.Verdict), outcomeOf(t), t.Rows, t.QScore, t.Domain, t.Weight,
		run.Command != nil, run.Command != nil || !t.Verdict.Lets())
	return err
}

// dataReadAt is when a run began to read: after its command, if it had one.
func dataReadAt(run *result.Run) time.Time {
	at := run.StartedAt
	if run.Command != nil {
		at = at.Add(time.Duration(run.Command.Seconds * float64(time.Second)))
	}
	if now := time.Now(); at.After(now) || at.IsZero() {
		return now
	}
	return at
}

func scheduledAt(run *result.Run, t *result.Table) time.Time {
	if t.ScheduledAt.IsZero() {
		return run.ScheduledAt
	}
	return t.ScheduledAt
}

func encode(v any) (string, error) {
	doc, err := json.Marshal(v)
	return string(doc), failure(err)
}

func decode(doc string, v any) error { return failure(json.Unmarshal([]byte(doc), v)) }
