package gate

import (
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

// contextColumns is how many of the table's first columns a sample shows, to tell its rows apart.
const contextColumns = 3

// drawSamples fetches a few failing rows of each troubled rule. A replay shows none: each would be a query.
func (a *attempt) drawSamples() {
	if a.request.Samples <= 0 || len(a.turns) > 1 {
		return
	}
	t := a.turns[0]
	for _, findings := range t.findings {
		for i, finding := range findings {
			if value := finding.Result.Value; finding.Result.Status.Troubled() && !finding.Failing.IsZero() && value != nil && *value > 0 {
				findings[i].Result.Samples = a.sample(t.view, finding)
			}
		}
	}
}

// sample is nil where there is nothing to show. The verdict does not depend on it, so neither does it on its errors.
func (a *attempt) sample(view *rule.View, finding rule.Finding) *result.Samples {
	samples := &result.Samples{}
	var shown []measure.Expr
	for _, column := range slices.Concat(view.Columns[:min(contextColumns, len(view.Columns))], finding.Columns) {
		if !a.table.IsSensitive(column.Name) && !slices.Contains(samples.Columns, column.Name) {
			samples.Columns, shown = append(samples.Columns, column.Name), append(shown, measure.Readable(column.Expr()))
		}
	}
	if len(shown) == 0 {
		return nil
	}
	rows, err := a.scanner.Rows(a.ctx, finding.Slice.Source, measure.Listing(finding.Slice, finding.Failing, a.request.Samples, shown...))
	if err != nil {
		return nil
	}
	for _, row := range rows {
		cells := make([]*string, len(row))
		for i, cell := range row {
			if text := shown[i].Type.Key(cell); text != measure.NullKey {
				if shown[i].Type.Class == measure.Instant {
					text += " UTC"
				}
				cells[i] = &text
			}
		}
		samples.Rows = append(samples.Rows, cells)
	}
	return samples
}
