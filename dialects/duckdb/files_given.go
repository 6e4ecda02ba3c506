package duckdb

import (
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// giveTypes applies csv: {types}. A number or date of a given type is still spelt in the file's way, so it keeps
// its readings.
func (t *csvTable) giveTypes(columns []*surveyed, readings []reading) error {
	given := map[string]string{}
	for _, entry := range t.own["types"] {
		name, native, _ := strings.Cut(entry, "=")
		i := indexFold(t.names, strings.TrimSpace(name))
		if i < 0 || native == "" {
			return faultf("csv: types lists COLUMN=TYPE, as in zip=VARCHAR, and %q names no column of %s in that way", entry, t.label())
		}
		given[t.names[i]] = strings.TrimSpace(native)
	}
	if len(given) == 0 {
		return nil
	}
	// DuckDB knows the aliases of each type, such as int and numeric.
	described, err := t.describe(t.ctx, t.rows(given, nil), t.render)
	if err != nil {
		return err
	}
	for _, d := range described.Columns {
		if given[d.Name] != "" {
			c := columns[indexFold(t.names, d.Name)]
			if c.given, c.readings = d.Type.Native, nil; d.Type.Numeric() || d.Type.Dated() {
				c.readings = readings
			}
		}
	}
	return nil
}

// holdToGiven drops the readings that cannot give the column's type, and refuses 1.5 as an integer, which DuckDB
// would round.
func (t *csvTable) holdToGiven(c *surveyed, filter measure.Expr) error {
	if c.given == "" {
		return nil
	}
	wanted := typeOf(c.given)
	c.readings = slices.DeleteFunc(slices.Clone(c.readings), func(r reading) bool { return !r.suits(wanted) })
	number := reading{native: "DOUBLE"}
	if len(c.readings) > 0 {
		number = c.readings[0]
	}
	if wanted.Class != measure.Integer || number.native != "DOUBLE" {
		return nil
	}
	value := number.value(column(c.name))
	found, err := t.query(measure.Query{Shape: "listing", From: converted(t.rows(nil, nil), nil, filter), Limit: 1,
		Where: measure.Compare(value, "<>", measure.Call("trunc", value))})
	if len(found) > 0 {
		return faultf("column %s of %s holds a fraction, and csv: types makes it %s", c.name, t.label(), c.given)
	}
	return err
}
