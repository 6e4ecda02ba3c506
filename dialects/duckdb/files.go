package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
	"dqgate/templates"
)

// options are those of a reader, each with its values.
type options map[string][]string

// with returns a copy that also has the given names and values.
func (o options) with(namesAndValues ...string) options {
	more := options{}
	maps.Copy(more, o)
	for pair := range slices.Chunk(namesAndValues, 2) {
		more[pair[0]] = pair[1:]
	}
	return more
}

func (o options) first(name string) string {
	if len(o[name]) == 0 {
		return ""
	}
	return o[name][0]
}

// fileSet is the files of one table, while it is being settled how to read them.
type fileSet struct {
	*session
	ctx    context.Context
	render *templates.Renderer

	format string
	paths  []string
	// glob matches the paths and nothing else. It may be empty.
	glob string
	// hive holds the types of the columns that folders' names give.
	hive []field
}

// field is a column and DuckDB's name for its type.
type field struct{ name, native string }

// describeFiles settles which files are read and how, so that every query of the run reads them alike and none
// has to detect anything.
func (s *session) describeFiles(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	f := &fileSet{session: s, ctx: ctx, render: render, format: from.Text}
	if err := f.list(from.Args[0].Text, from.Find(measure.OpFolder)); err != nil {
		return nil, err
	}
	// Partitions that lie in the same files share one look at them.
	key := fmt.Sprintf("%q %q %q %q %s", f.format, f.glob, f.paths, f.hive, measure.List(from.Find("option")...).Key())
	if relation, ok := s.settled.Load(key); ok {
		return relation.(*measure.Relation), nil
	}
	before := stampsOf(f.paths)
	var rows measure.Expr
	var err error
	switch f.format {
	case "csv":
		given := options{}
		for _, option := range from.Find("option") {
			for _, value := range option.Args {
				given[option.Text] = append(given[option.Text], value.Text)
			}
		}
		rows, err = f.csvRows(given)
	case "json":
		rows, err = f.jsonRows()
	default:
		// Without this, a column that only a later file has is lost.
		rows = f.reader(f.paths, options{"union_by_name": {"true"}}, nil, f.hive)
	}
	var relation *measure.Relation
	if err == nil {
		relation, err = s.describe(ctx, measure.Node(measure.OpFiles, f.format, measure.Type{}, f.name(f.paths), rows), render)
	}
	if err = cmp.Or(before.check(), err); err != nil {
		return nil, err
	}
	for i, c := range relation.Columns {
		if f.format == "csv" && c.Type.Class == measure.Text {
			relation.Columns[i].Remark = fmt.Sprintf("; one odd cell makes a CSV column text, and naming its type, "+
				"as in csv: {types: [%s=DOUBLE]} or =DATE, finds that cell's line", c.Name)
		}
	}
	if err := s.watch(relation.From, before, render); err != nil {
		return nil, err
	}
	s.settled.Store(key, relation)
	return relation, nil
}

// name is the shortest way to name some of the files in SQL.
func (f *fileSet) name(paths []string) measure.Expr {
	if f.glob != "" && len(paths) == len(f.paths) {
		return text(f.glob)
	}
	return measure.Node("values", "", measure.Type{}, texts(paths)...)
}

// reader is a call of DuckDB's reader. With columns, it detects nothing.
func (f *fileSet) reader(paths []string, o options, columns, hive []field) measure.Expr {
	args := []measure.Expr{f.name(paths)}
	if o.first("hive_partitioning") == "" {
		o = o.with("hive_partitioning", fmt.Sprint(len(hive) > 0))
	}
	for _, name := range slices.Sorted(maps.Keys(o)) {
		args = append(args, measure.Node("option", name, measure.Type{}, texts(o[name])...))
	}
	typed := func(option string, fields []field) {
		var pairs []measure.Expr
		for _, c := range fields {
			pairs = append(pairs, text(c.name), text(c.native))
		}
		if len(pairs) > 0 {
			args = append(args, measure.Node("typed_option", option, measure.Type{}, pairs...))
		}
	}
	typed("columns", columns)
	typed("hive_types", hive)
	return measure.Node("reader", f.format, measure.Type{}, args...)
}

func (f *fileSet) query(q measure.Query) (all [][]any, err error) {
	statement, err := f.render.Query(q)
	if err != nil {
		return nil, err
	}
	err = f.Read(f.ctx, dialects.Statement{SQL: statement}, func(rows *sqlx.Rows) error {
		for rows.Next() {
			row, err := rows.SliceScan()
			if err != nil {
				return err
			}
			all = append(all, row)
		}
		return nil
	})
	return all, err
}

func text(s string) measure.Expr { return measure.Literal(measure.Varchar, s) }

func texts(values []string) []measure.Expr {
	exprs := make([]measure.Expr, len(values))
	for i, value := range values {
		exprs[i] = text(value)
	}
	return exprs
}

func column(name string) measure.Expr {
	return measure.Column{Name: name, Type: measure.Varchar}.Expr()
}
