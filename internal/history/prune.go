package history

import (
	"context"
	"time"
)

// A failed value is no baseline, so a rule may look several periods further back than its reach, and
// `previous` may look past any number of empty days.
const (
	reachesKept = 3
	reachMargin = 31 * 24 * time.Hour
	pointsKept  = 16
	pruneBatch  = 200
)

// Pruned counts what Prune removed.
type Pruned struct {
	Runs   int64 `json:"runs"`
	Points int64 `json:"points"`
}

// Prune removes the runs that started before a time, and the points of periods before it.
//
// Every partition's status stays, as do approvals, rebases and tags. So does a run that has an alert to deliver,
// or is the latest of a partition that is held, tagged or its table's newest. So do the points that a rule,
// a tag or a rebase may still need. It works in short transactions, and runs are recorded meanwhile.
func (s *Store) Prune(ctx context.Context, before time.Time) (pruned Pruned, err error) {
	if pruned.Runs, err = s.pruneRuns(ctx, before); err == nil {
		pruned.Points, err = s.prunePoints(ctx, before)
	}
	return pruned, err
}

func (s *Store) pruneRuns(ctx context.Context, before time.Time) (removed int64, err error) {
	var ids []any
	err = s.all(ctx, &ids, `
		SELECT id FROM dq_runs WHERE started_at < ?
		EXCEPT SELECT run_id FROM dq_alerts WHERE delivered_at IS NULL AND expires_at > ?
		EXCEPT SELECT run_id FROM dq_partitions p WHERE `+isHeld+`
			OR EXISTS (SELECT 1 FROM dq_tags t WHERE t.table_name = p.table_name AND p.period BETWEEN t.from_period AND t.to_period)
			OR period = (SELECT max(period) FROM dq_partitions n WHERE n.table_name = p.table_name AND n.run_id <> '')`,
		before, time.Now())
	for ; err == nil && len(ids) > 0; ids = ids[min(len(ids), pruneBatch):] {
		batch := ids[:min(len(ids), pruneBatch)]
		var n int64
		n, err = s.exec(ctx, `DELETE FROM dq_runs WHERE id IN `+marks(len(batch)), batch...)
		removed += n
	}
	return removed, err
}

func (s *Store) prunePoints(ctx context.Context, before time.Time) (removed int64, err error) {
	var all []struct {
		Series        string
		Newest, Reach int64
	}
	// A point dated in the future, by a mistyped time, must not move the window away from the present.
	err = s.all(ctx, &all, `SELECT series, max(period) AS newest, max(reach) AS reach FROM dq_points WHERE period <= ? GROUP BY series`,
		time.Now())
	if err != nil {
		return 0, err
	}
	for _, series := range all {
		cutoff := min(before.UnixMicro(), series.Newest-reachesKept*series.Reach-reachMargin.Microseconds())
		n, err := s.exec(ctx, `
			DELETE FROM dq_points AS p WHERE series = ? AND period < ?
			AND period < (SELECT period FROM dq_points WHERE series = ? ORDER BY period DESC LIMIT 1 OFFSET ?)
			AND NOT EXISTS (SELECT 1 FROM dq_tags t WHERE t.table_name = p.table_name AND p.period BETWEEN t.from_period AND t.to_period)
			AND NOT EXISTS (SELECT 1 FROM dq_rebases r WHERE r.table_name = p.table_name AND r.period = p.period)`,
			series.Series, cutoff, series.Series, pointsKept-1)
		if err != nil {
			return removed, err
		}
		removed += n
	}
	return removed, nil
}
