package duckdb

import (
	"slices"

	"dqgate/internal/measure"
)

// surveyed is what is known of a column of text.
type surveyed struct {
	name string
	// given is the type that the user named.
	given       string
	findMarkers bool

	// readings are those that fit every cell seen so far, in order of preference.
	readings []reading
	// filled is set once a cell has held a value.
	filled  bool
	markers []string
}

func (c *surveyed) typed() bool {
	return c.filled && (len(c.readings) > 0 || c.given != "" && typeOf(c.given).Class != measure.Text && typeOf(c.given).Class != measure.Other)
}

// firstRows is how many rows suggest each column's type.
const firstRows = 500

// survey leaves each column the readings that fit all of its cells, and counts the rows where each condition holds.
// The first rows suggest a reading, and one pass proves it. Only a column that disproves it is read once more.
func (f *fileSet) survey(rows measure.Expr, columns []*surveyed, conditions ...measure.Expr) (counts []int64, err error) {
	if len(columns) == 0 {
		return nil, nil
	}
	if err := f.tryAll(measure.Head(measure.Slice{From: rows}, measure.Expr{}, firstRows), columns); err != nil {
		return nil, err
	}
	q := measure.Query{Shape: "aggregate", From: rows}
	for _, c := range columns {
		q.Values = append(q.Values, c.findings(column(c.name), c.likeliest()))
	}
	for _, condition := range conditions {
		q.Values = append(q.Values, measure.Node("count_if", "", measure.BigInt, condition))
	}
	found, err := f.query(q)
	if err != nil {
		return nil, err
	}
	var unsettled []*surveyed
	for i, c := range columns {
		tried, before := c.likeliest(), c.readings
		fitting := c.note(found[0][i], tried)
		contested := len(tried) > 0 && slices.ContainsFunc(before, tried[0].rivals)
		if c.filled && len(before) > 0 && (len(fitting) == 0 || contested) {
			unsettled = append(unsettled, c)
		}
	}
	for _, cell := range found[0][len(columns):] {
		n, _ := measure.BigInt.Number(cell)
		counts = append(counts, n.Int64())
	}
	for _, c := range unsettled {
		if err := f.tryAll(rows, []*surveyed{c}); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// likeliest is the best reading so far, if there is one.
func (c *surveyed) likeliest() []reading {
	if !c.filled || len(c.readings) == 0 {
		return nil
	}
	return c.readings[:1]
}

// tryAll tries every reading on each distinct cell. The columns that have readings left have the same ones.
func (f *fileSet) tryAll(rows measure.Expr, columns []*surveyed) error {
	open := map[string]*surveyed{}
	q := measure.Query{Shape: "by_cell", From: rows}
	var readings []reading
	for _, c := range columns {
		if len(c.readings) > 0 {
			open[c.name], readings = c, c.readings
			q.Params = append(q.Params, column(c.name))
		}
	}
	if len(open) == 0 {
		return nil
	}
	q.Values = []measure.Expr{columns[0].findings(column("dq_cell"), readings)}
	found, err := f.query(q)
	for _, row := range found {
		name, _ := row[0].(string)
		open[name].readings = open[name].note(row[1], readings)
	}
	return err
}

// findings is an aggregate of bits: one for any value, one for each marker, and one for each reading that a
// value does not fit.
func (c *surveyed) findings(cell measure.Expr, readings []reading) measure.Expr {
	var words, fits []measure.Expr
	for _, m := range markers() {
		if c.findMarkers {
			words = append(words, text(m.text))
		}
	}
	for _, r := range readings {
		fits = append(fits, r.fits(cell))
	}
	return measure.Node("findings", "", measure.BigInt, cell, measure.List(words...), measure.List(fits...))
}

// note takes the value of findings, and returns the readings that fitted.
func (c *surveyed) note(findings any, readings []reading) (fitting []reading) {
	bits, _ := findings.(int64)
	next := func() bool {
		set := bits&1 == 1
		bits >>= 1
		return set
	}
	c.filled = next() || c.filled
	for _, m := range markers() {
		if c.findMarkers && next() {
			c.markers = append(c.markers, m.text)
		}
	}
	for _, r := range readings {
		if !next() {
			fitting = append(fitting, r)
		}
	}
	return fitting
}
