package duckdb

import (
	"strconv"
	"strings"

	"dqgate/internal/measure"
)

// oddRow is a kind of row that a spreadsheet leaves behind, but that may also be data, good or bad.
type oddRow struct {
	option, what string
	condition    measure.Expr
}

func (t *csvTable) oddRows() []oddRow {
	if len(t.names) < 2 {
		return nil
	}
	var all []measure.Expr
	for _, name := range t.names {
		all = append(all, column(name))
	}
	totals := texts([]string{"Total", "TOTAL", "Total:", "Totals", "Grand Total", "合计", "总计"})
	return []oddRow{
		{"empty_rows", "rows in which every cell is empty", measure.Node("all_null", "", measure.Type{}, all...)},
		{"total_row", "a row of totals", measure.In(measure.Node("try_cast", "VARCHAR", measure.Varchar, all[0]), totals...)},
	}
}

// repeatsHeader holds for a row that begins as the header does.
func (t *csvTable) repeatsHeader() measure.Expr {
	var same []measure.Expr
	for i, name := range t.groups[0].names {
		if i < 3 && name != "column"+strconv.Itoa(i) {
			same = append(same, measure.Compare(column(name), "=", text(name)))
		}
	}
	if len(same) < 2 {
		return measure.Never()
	}
	return measure.And(same...)
}

// surveyRows surveys the columns, and returns the filter that passes over the odd rows that the user has named.
func (t *csvTable) surveyRows(columns []*surveyed) (filter measure.Expr, err error) {
	conditions, unsettled := []measure.Expr{t.repeatsHeader()}, []oddRow{}
	for _, odd := range t.oddRows() {
		switch strings.ToLower(t.own.first(odd.option)) {
		case "keep":
		case "skip":
			filter = measure.And(filter, measure.NotTrue(odd.condition))
		default:
			conditions, unsettled = append(conditions, odd.condition), append(unsettled, odd)
		}
	}
	counts, err := t.survey(converted(t.rows(nil, nil), nil, filter), columns, conditions...)
	if err != nil {
		return filter, err
	}
	if counts[0] > 0 {
		return filter, faultf("%s repeats its header among its rows, as files do that were joined end to end", t.label())
	}
	for i, odd := range unsettled {
		if counts[i+1] > 0 {
			return filter, faultf("%s has %s; leave that out with csv: {%s: skip}, or check it with csv: {%[3]s: keep}", t.label(), odd.what, odd.option)
		}
	}
	return filter, nil
}
