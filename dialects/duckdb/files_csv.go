package duckdb

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqgate/dialects"
	"dqgate/internal/measure"
)

// csvTable is CSV files in groups of one layout each.
type csvTable struct {
	*fileSet
	// own are the user's options that are applied here, and passed those that DuckDB's reader gets.
	own, passed options
	groups      []csvGroup
	// names are the columns of all the groups.
	names []string
}

type csvGroup struct {
	layout
	paths []string
}

func faultf(format string, args ...any) error {
	return &dialects.Fault{Message: fmt.Sprintf(format, args...)}
}

// csvRows reads the files once as text, to find each column's type, and returns a relation with those types.
func (f *fileSet) csvRows(given options) (measure.Expr, error) {
	t := &csvTable{fileSet: f, own: options{}, passed: options{}}
	for name, values := range given {
		switch name {
		case "types", "names", "all_varchar", "dateformat", "timestampformat", "decimal_separator", "thousands", "empty_rows", "total_row":
			t.own[name] = values
		case "sep", "delimiter":
			t.passed["delim"] = values
		case "nullstr", "null":
			// To DuckDB a marker replaces the empty cell, which would then count as a value.
			t.passed["nullstr"] = append(slices.DeleteFunc(values, func(s string) bool { return s == "" }), "")
		default:
			t.passed[name] = values
		}
	}
	if err := t.group(); err != nil {
		return measure.Expr{}, err
	}
	columns, err := t.candidates()
	if err != nil {
		return measure.Expr{}, err
	}
	filter, err := t.surveyRows(columns)
	if err != nil {
		return measure.Expr{}, err
	}
	if err := t.settleMarkers(columns); err != nil {
		return measure.Expr{}, err
	}
	types, conversions, err := t.types(columns, filter)
	return converted(t.rows(types, t.hive), conversions, filter), err
}

func (t *csvTable) label() string {
	if len(t.paths) > 1 {
		return fmt.Sprintf("%s, or a file read with it,", t.paths[0])
	}
	return t.paths[0]
}

// group finds each file's layout.
func (t *csvTable) group() error {
	var previous layout
	for _, path := range t.paths {
		file := csvFile{t.fileSet, path, t.passed}
		l, err := file.layout(previous)
		if err != nil {
			return err
		}
		if l.names == nil {
			continue
		}
		previous = l
		if l.names, err = t.columnNames(file, l.names); err != nil {
			return err
		}
		if i := slices.IndexFunc(t.groups, func(g csvGroup) bool { return g.equal(l) }); i >= 0 {
			t.groups[i].paths = append(t.groups[i].paths, path)
		} else {
			t.groups = append(t.groups, csvGroup{l, []string{path}})
		}
	}
	if len(t.groups) == 0 {
		return fmt.Errorf("%w %s, other than blank ones", measure.ErrNoFiles, t.paths[0])
	}
	return nil
}

// columnNames spells a column alike in every file, whatever its letter case there.
func (t *csvTable) columnNames(file csvFile, header []string) (names []string, err error) {
	if given := t.own["names"]; given != nil {
		header = slices.Concat(given, header[min(len(given), len(header)):])
	}
	for i, name := range header {
		if name == "" || !file.headed() && i >= len(t.own["names"]) {
			name = "column" + strconv.Itoa(i)
		}
		if known := indexFold(t.names, name); known >= 0 {
			name = t.names[known]
		} else {
			t.names = append(t.names, name)
		}
		if first := slices.Index(names, name); first >= 0 {
			return nil, faultf("columns %d and %d of %s have the same name; rename one, or list them all in csv: {names: […]}", first+1, i+1, file.path)
		}
		names = append(names, name)
	}
	return names, nil
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
}

// rows reads every group. A column without a type is text.
func (t *csvTable) rows(types map[string]string, hive []field) measure.Expr {
	var readers []measure.Expr
	for _, g := range t.groups {
		var columns []field
		for _, name := range g.names {
			native, typed := types[name]
			if !typed {
				native = "VARCHAR"
			}
			columns = append(columns, field{name, native})
		}
		o := t.passed.with("auto_detect", "false", "delim", g.delimiter, "header", fmt.Sprint(csvFile{given: t.passed}.headed()))
		if g.skip > 0 {
			o = o.with("skip", strconv.Itoa(g.skip))
		}
		readers = append(readers, t.reader(g.paths, o, columns, hive))
	}
	if len(readers) == 1 {
		return readers[0]
	}
	return measure.Node("united", "", measure.Type{}, readers...)
}

// candidates gives each column the readings that the options allow.
func (t *csvTable) candidates() ([]*surveyed, error) {
	readings := csvReadings(t.own, t.groups[0].delimiter)
	allText, _ := strconv.ParseBool(t.own.first("all_varchar"))
	columns := make([]*surveyed, len(t.names))
	for i, name := range t.names {
		if columns[i] = (&surveyed{name: name, findMarkers: t.passed["nullstr"] == nil}); !allText {
			columns[i].readings = readings
		}
	}
	return columns, t.giveTypes(columns, readings)
}

// settleMarkers decides which words stand for NULL. Among numbers or dates a marker can mean nothing else, and
// a file's writer uses it in every column. Among text alone, some are also real values.
func (t *csvTable) settleMarkers(columns []*surveyed) error {
	var nulls []string
	for _, m := range markers() {
		holds := func(c *surveyed) bool { return slices.Contains(c.markers, m.text) }
		at := slices.IndexFunc(columns, holds)
		switch {
		case at < 0:
		case m.amongText == isNull || slices.ContainsFunc(columns, func(c *surveyed) bool { return holds(c) && c.typed() }):
			nulls = append(nulls, m.text)
		case m.amongText == isDoubtful:
			return faultf(`column %s of %s holds %s, which may be a value or stand for none; say which with csv: {nullstr: ""} or csv: {nullstr: %q}`,
				columns[at].name, t.label(), m.text, m.text)
		}
	}
	if nulls != nil {
		t.passed["nullstr"] = append(nulls, "")
	}
	return nil
}

// types gives each column to the reader as its own type, or as text with a conversion. The cells of a row that
// is passed over need not fit, so the reader converts only if all rows are read.
func (t *csvTable) types(columns []*surveyed, filter measure.Expr) (types map[string]string, conversions []measure.Expr, err error) {
	types, allRows := map[string]string{}, filter.IsZero()
	for _, c := range columns {
		if err := t.holdToGiven(c, filter); err != nil {
			return nil, nil, err
		}
		rival := slices.IndexFunc(c.readings, func(r reading) bool { return c.readings[0].rivals(r) })
		switch {
		case slices.ContainsFunc(t.hive, func(h field) bool { return strings.EqualFold(h.name, c.name) }):
		case c.given != "" && (!c.filled || len(c.readings) == 0 || rival < 0 && c.readings[0].plain() && allRows):
			// The reader names the line of a cell that does not fit.
			types[c.name] = c.given
		case !c.typed():
		case rival >= 0:
			return nil, nil, faultf("column %s of %s can be read in two ways; choose csv: {%s} or csv: {%s}",
				c.name, t.label(), c.readings[0].option, c.readings[rival].option)
		case c.given != "":
			conversions = append(conversions, c.readings[0].convertTo(c.name, c.given))
		case c.readings[0].plain() && allRows:
			types[c.name] = c.readings[0].native
		default:
			conversions = append(conversions, c.readings[0].convert(c.name))
		}
	}
	return types, conversions, nil
}
