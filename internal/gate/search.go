package gate

import (
	"context"
	"slices"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// A trend covers as many partitions as the list may have runs, within these bounds.
const shortestTrend, longestTrend = 30, 120

// Search lists the recorded runs that match, with the trends of their tables. A search for one table or rule
// has the trend of each rule too.
func (g *Gate) Search(ctx context.Context, filter history.Filter) (report.Past, error) {
	limit := filter.Limit
	filter.Limit++
	checks, err := g.History.Runs(ctx, filter)
	past := report.Past{Runs: checks[:min(limit, len(checks))], More: len(checks) > limit, Trends: []report.Trend{}, Zone: g.Project.Zone}
	if err != nil {
		return past, err
	}
	var tables []string
	for _, c := range past.Runs {
		tables = append(tables, c.Table)
	}
	for _, table := range slices.Compact(slices.Sorted(slices.Values(tables))) {
		partitions, err := g.History.Partitions(ctx, table, time.Time{}, min(max(limit, shortestTrend), longestTrend))
		if err != nil {
			return past, err
		}
		if len(partitions) == 0 {
			continue
		}
		slices.Reverse(partitions)
		var grid []history.GridRow
		if filter.Table != "" || filter.Rule != "" {
			if grid, err = g.History.Grid(ctx, partitions); err != nil {
				return past, err
			}
		}
		grid = slices.DeleteFunc(grid, func(row history.GridRow) bool { return filter.Rule != "" && row.Rule.ID != filter.Rule })
		if len(partitions) > 1 || len(grid) > 0 {
			past.Trends = append(past.Trends, trend(partitions, grid))
		}
	}
	return past, nil
}

func trend(partitions []history.Partition, grid []history.GridRow) report.Trend {
	t := report.Trend{Table: partitions[0].Table}
	sizes, scores := report.Line{Metric: "row_count"}, report.Line{Metric: report.ScoreMetric}
	for _, p := range partitions {
		var size *float64
		if p.Rows != nil {
			size = new(float64(*p.Rows))
		}
		t.Partitions, sizes.Values, scores.Values = append(t.Partitions, p.Label), append(sizes.Values, size), append(scores.Values, p.QScore)
	}
	t.Lines = []report.Line{sizes, scores}
	for _, row := range grid {
		line := report.Line{Rule: row.Rule.ID, Column: row.Rule.Column, Metric: row.Rule.Metric}
		for _, cell := range row.Cells {
			if line.Values, line.Statuses = append(line.Values, cell.Value), append(line.Statuses, cell.Status); cell.Value != nil {
				line.Unit = cell.Unit
			}
		}
		t.Lines = append(t.Lines, line)
	}
	return t
}

// RunsOf reads the runs of some checks, each with the partitions of those checks alone.
func (g *Gate) RunsOf(ctx context.Context, checks []history.Check) (runs []*result.Run, err error) {
	for _, c := range checks {
		if slices.ContainsFunc(runs, func(run *result.Run) bool { return run.ID == c.RunID }) {
			continue
		}
		run, err := g.History.Run(ctx, c.RunID)
		if err != nil {
			return nil, err
		}
		run.Tables = slices.DeleteFunc(run.Tables, func(t result.Table) bool {
			return !slices.ContainsFunc(checks, func(c history.Check) bool {
				return c.RunID == run.ID && c.Table == t.Name && c.Partition == t.Partition
			})
		})
		runs = append(runs, run)
	}
	return runs, nil
}
