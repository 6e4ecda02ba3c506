package rule

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
)

// World is all that rules can see: the warehouse, the history and the clock.
type World interface {
	// Lookup returns a value, or asks for it and returns measure.ErrNotYet.
	Lookup(measure.Slice, measure.Measure) (measure.Value, error)
	// Describe reads a relation's columns from the catalogue.
	Describe(source string, from measure.Expr) (*measure.Relation, error)
	// Now is the wall clock at the start of the run.
	Now() time.Time
	// Memo holds what is costly to derive from values, for as long as the values hold.
	Memo() map[string]any
	Past
}

// View is a table as one scheduled time selects it.
type View struct {
	World     World
	Table     *Table
	Scheduled time.Time
	Partition partition.Partition
	Columns   []measure.Column
	Slice     measure.Slice
}

// Open reads the table's columns, and converts its partition to their types.
// It returns measure.ErrNoFiles for a path that matches nothing.
func Open(world World, table *Table, scheduled time.Time) (*View, error) {
	v := &View{World: world, Table: table, Scheduled: scheduled.In(table.Zone), Partition: table.At(scheduled)}
	from := table.Relation(v.Scheduled)
	for _, level := range v.Partition.Levels {
		if from.Op == measure.OpFiles {
			from = measure.InFolder(from, level.Column, level.Text, level.From, level.Until)
		}
	}
	relation, err := world.Describe(table.Source, from)
	if err != nil {
		return nil, err
	}
	v.Columns = relation.Columns
	v.Slice = measure.Slice{Source: table.Source, From: relation.From, Columnar: relation.Columnar, Where: v.sql(table.Where)}
	for _, level := range v.Partition.Levels {
		column, err := v.Column(level.Column)
		if err != nil {
			return nil, fmt.Errorf("partition: %w", err)
		}
		converted, err := convertLevel(level, column)
		if err != nil {
			return nil, fmt.Errorf("partition %s=%s does not suit the column's type, %s: %w", level.Column, level.Text, column.Type, err)
		}
		v.Slice.Levels = append(v.Slice.Levels, converted)
	}
	for _, name := range table.Sensitive {
		// A misspelt name would leave the real column in plain view.
		if _, err := v.Expand(name); err != nil {
			return nil, fmt.Errorf("sensitive: %w", err)
		}
	}
	return v, nil
}

func convertLevel(level partition.Level, column measure.Column) (measure.Level, error) {
	typ, bare := column.Type, column.Expr()
	switch {
	case typ.Dated() && level.From.IsZero():
		return measure.Level{}, errors.New("the value is not a date or a time")
	case typ.Dated():
		converted := measure.Level{Column: bare, Value: measure.NumberLiteral(typ, typ.Seconds(level.From))}
		// An hour, a day, a month and a year have the grains 1 to 4, whatever daylight saving does to them.
		converted.Grain, _ = slices.BinarySearch([]time.Duration{0, 3 * time.Hour, 36 * time.Hour, 40 * 24 * time.Hour}, level.Until.Sub(level.From))
		if typ.Class == measure.Date && converted.Grain < 2 {
			return measure.Level{}, errors.New("the value is finer than a day")
		}
		if typ.Class != measure.Date || converted.Grain > 2 {
			converted.Until = measure.NumberLiteral(typ, typ.Seconds(level.Until))
		}
		return converted, nil
	case typ.Numeric():
		n, err := measure.ParseNumber(level.Text)
		if err != nil && !level.From.IsZero() {
			n, err = measure.ParseNumber(strings.NewReplacer("-", "", "/", "", ":", "", " ", "").Replace(level.Text))
		}
		if err != nil || !n.Finite() || !typ.Holds(n) {
			return measure.Level{}, errors.New("the value is not such a number")
		}
		return measure.Level{Column: bare, Value: measure.NumberLiteral(typ, n)}, nil
	default:
		return measure.Level{Column: bare, Value: measure.Literal(measure.Varchar, level.Text)}, nil
	}
}

// sql is a user's expression at the view's scheduled time.
func (v *View) sql(text partition.Template) measure.Expr {
	return measure.UserSQL(strings.TrimSpace(text.Expand(v.Scheduled)))
}

// errNoColumn marks a column that the table lacks.
var errNoColumn = errors.New("no column")

// Column finds a column by its exact name, or else by the only name that differs in letter case.
func (v *View) Column(name string) (measure.Column, error) {
	if i := slices.IndexFunc(v.Columns, func(c measure.Column) bool { return c.Name == name }); i >= 0 {
		return v.Columns[i], nil
	}
	var alike []measure.Column
	for _, column := range v.Columns {
		if strings.EqualFold(column.Name, name) {
			alike = append(alike, column)
		}
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	if len(alike) > 1 {
		return measure.Column{}, fmt.Errorf("%q could be %q or %q: write the exact name", name, alike[0].Name, alike[1].Name)
	}
	err := fmt.Errorf("%s has %w %q", v.Table.Label(), errNoColumn, name)
	distance := func(c measure.Column) int {
		return levenshtein.ComputeDistance(strings.ToLower(c.Name), strings.ToLower(name))
	}
	if len(v.Columns) > 0 {
		nearest := slices.MinFunc(v.Columns, func(a, b measure.Column) int { return cmp.Compare(distance(a), distance(b)) })
		if distance(nearest) <= max(2, len(name)/3) && distance(nearest) < len(name) {
			err = fmt.Errorf("%w; did you mean %q?", err, nearest.Name)
		}
	}
	return measure.Column{}, err
}

// Expand finds the columns that a name or glob stands for; there is at least one.
func (v *View) Expand(name string) ([]measure.Column, error) {
	if column, err := v.Column(name); err == nil || !isGlob(name) {
		return []measure.Column{column}, err
	}
	matching := slices.DeleteFunc(slices.Clone(v.Columns), func(c measure.Column) bool { return !Globs(name, c.Name) })
	if len(matching) == 0 {
		return nil, fmt.Errorf("no column of %s matches %q", v.Table.Label(), name)
	}
	return matching, nil
}

// IsSensitive reports whether the column's values must not be shown.
func (t *Table) IsSensitive(column string) bool {
	return slices.ContainsFunc(t.Sensitive, func(pattern string) bool { return Globs(pattern, column) })
}

// FileFormat is parquet, csv or json where the table is a path, and otherwise empty.
func FileFormat(table string) string {
	if format, _ := measure.FileFormat(table); format != "" || !strings.Contains(table, "/") || strings.HasSuffix(table, `"`) {
		return format
	}
	return "parquet" // a folder, unless its files say otherwise
}

// IsFile reports whether the table is read from files.
func (t *Table) IsFile() bool { return FileFormat(t.Table.String()) != "" }

// Relation is what the table reads at the scheduled time.
func (t *Table) Relation(scheduled time.Time) measure.Expr {
	scheduled = scheduled.In(t.Zone)
	if !t.Query.IsZero() {
		return measure.UserQuery(oneStatement(t.Query.Expand(scheduled)))
	}
	name := t.Table.Expand(scheduled)
	format := FileFormat(name)
	if format == "" {
		return measure.Table(measure.Name(splitOutsideQuotes(name, '.')...), t.Final)
	}
	if !filepath.IsAbs(name) && !strings.Contains(name, "://") {
		name = filepath.Join(t.Dir, name)
	}
	return measure.Files(format, name, t.CSV)
}

// oneStatement drops the semicolon that people end a query with.
func oneStatement(sql string) string { return strings.TrimRight(strings.TrimSpace(sql), "; \t\r\n") }
