package history

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Point is the value of a series at one partition's period.
type Point struct {
	Table, Series string
	Period        time.Time
	// Reach is how far back the series' rules look. Pruning honours the greatest that was recorded.
	Reach time.Duration
	// Data is opaque to the store.
	Data []byte
}

type pointRow struct {
	Table  string `db:"table_name"`
	Series string
	Period micros
	Reach  int64
	Data   []byte
}

func (r pointRow) point() Point {
	return Point{r.Table, r.Series, r.Period.time(), time.Duration(r.Reach) * time.Microsecond, r.Data}
}

// Points lists a series from one period to another, both included, oldest first.
func (s *Store) Points(ctx context.Context, series string, from, to time.Time) ([]Point, error) {
	return selectAs(ctx, s.session, pointRow.point, `
		SELECT table_name, series, period, reach, data FROM dq_points
		WHERE series = ? AND period BETWEEN ? AND ? ORDER BY period`, series, from, to)
}

// savePoints replaces the points at the same series and period. Of several such in one call, the last counts.
func (s session) savePoints(ctx context.Context, points []Point) error {
	order := func(a, b Point) int {
		return cmp.Or(cmp.Compare(a.Series, b.Series), cmp.Compare(a.Period.UnixMicro(), b.Period.UnixMicro()))
	}
	points = slices.SortedStableFunc(slices.Values(points), order)
	var rows [][]any
	for i, p := range points {
		if i+1 < len(points) && order(p, points[i+1]) == 0 {
			points[i+1].Reach = max(p.Reach, points[i+1].Reach)
			continue
		}
		rows = append(rows, []any{p.Series, p.Period, p.Table, p.Reach.Microseconds(), p.Data})
	}
	return s.insert(ctx, `
		INSERT INTO dq_points AS p (series, period, table_name, reach, data) VALUES %s
		ON CONFLICT (series, period) DO UPDATE SET data = excluded.data, table_name = excluded.table_name,
			reach = CASE WHEN p.reach > excluded.reach THEN p.reach ELSE excluded.reach END`, rows)
}
