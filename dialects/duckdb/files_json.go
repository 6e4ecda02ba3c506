package duckdb

import (
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// jsonRows detects the columns once, from all the rows. Times are typed as those of CSV are, since DuckDB's
// detection guesses the order of day and month, and drops a zone.
func (f *fileSet) jsonRows() (measure.Expr, error) {
	detected, err := f.describe(f.ctx, f.reader(f.paths, options{}.with(
		"sample_size", "-1", "maximum_sample_files", "-1", "map_inference_threshold", "-1", "field_appearance_threshold", "0",
		"records", "true", "dateformat", "iso", "timestampformat", "iso"), nil, nil), f.render)
	if err != nil {
		return measure.Expr{}, err
	}
	var fields []field
	var columns []*surveyed
	for _, c := range detected.Columns {
		native := c.Type.Native
		if c.Type.Class == measure.Text || c.Type.Dated() || native == `"NULL"` {
			native = "VARCHAR"
			if !slices.ContainsFunc(f.hive, func(h field) bool { return strings.EqualFold(h.name, c.Name) }) {
				columns = append(columns, &surveyed{name: c.Name, readings: isoReadings()})
			}
		}
		fields = append(fields, field{c.Name, strings.ReplaceAll(native, ` "NULL"`, " JSON")})
	}
	records := options{"records": {"true"}}
	if _, err := f.survey(f.reader(f.paths, records, fields, nil), columns); err != nil {
		return measure.Expr{}, err
	}
	var conversions []measure.Expr
	for _, c := range columns {
		if c.typed() {
			conversions = append(conversions, c.readings[0].convert(c.name))
		}
	}
	return converted(f.reader(f.paths, records, fields, f.hive), conversions, measure.Expr{}), nil
}
