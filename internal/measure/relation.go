package measure

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrNoFiles is the catalogue's answer when a path or glob matches nothing.
var ErrNoFiles = errors.New("no files match")

// Ops of relations.
const (
	OpTable = "table"
	OpQuery = "query"
	OpFiles = "files"
	// OpFolder is a hint within Files.
	OpFolder = "folder"
)

// Name is a table's name, of one or more parts.
func Name(parts ...string) Expr {
	names := make([]Expr, len(parts))
	for i, part := range parts {
		names[i] = Column{Name: part}.Expr()
	}
	return Node("name", "", Type{}, names...)
}

// Table is a table or view. With final, an engine that merges versions of a row reads only the last.
func Table(name Expr, final bool) Expr {
	if final {
		return Node(OpTable, "final", Type{}, name)
	}
	return Node(OpTable, "", Type{}, name)
}

// UserQuery is the rows of a user's SELECT.
func UserQuery(sql string) Expr { return Node(OpQuery, "", Type{}, UserSQL(sql)) }

var fileFormats = map[string]string{".parquet": "parquet", ".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "json", ".ndjson": "json"}

// FileFormat is parquet, csv, json or empty, by the file's suffix, which it returns too.
func FileFormat(path string) (format, suffix string) {
	suffix = filepath.Ext(path)
	extension := suffix
	if strings.EqualFold(suffix, ".gz") || strings.EqualFold(suffix, ".zst") {
		extension = filepath.Ext(strings.TrimSuffix(path, suffix))
		suffix = extension + suffix
	}
	return fileFormats[strings.ToLower(extension)], suffix
}

// Files is the rows of the files that a path or glob matches. The format is parquet, csv or json,
// and the options are the reader's.
func Files(format, path string, options map[string][]string) Expr {
	args := []Expr{Literal(Varchar, path)}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		var values []Expr
		for _, value := range options[name] {
			values = append(values, Literal(Varchar, value))
		}
		args = append(args, Node("option", name, Type{}, values...))
	}
	return Node(OpFiles, format, Type{}, args...)
}

// InFolder narrows Files to those that can hold one level of a partition, where folders are named column=value.
// The span may be zero.
func InFolder(files Expr, column, value string, from, until time.Time) Expr {
	args := []Expr{Literal(Varchar, value), Literal(Varchar, ""), Literal(Varchar, "")}
	if !from.IsZero() {
		args[1], args[2] = Literal(Varchar, from.Format(time.DateTime)), Literal(Varchar, until.Format(time.DateTime))
	}
	return Node(OpFiles, files.Text, Type{}, append(slices.Clone(files.Args), Node(OpFolder, column, Type{}, args...))...)
}

// Unreadable is a relation on which every query fails with the error.
func Unreadable(err error) Expr { return Node("unreadable", err.Error(), Type{}) }

// PartitionName is what a user's SELECT calls the filtered table.
const PartitionName = "dq_partition"

// Query is one statement. Shape names its template, which says what the parts mean.
// Its rows hold the Keys and then the Values.
type Query struct {
	Shape        string
	From, Where  Expr
	Keys, Values []Expr
	// Params are further parts that the shape needs.
	Params []Expr
	// Weight is summed in place of counting rows, by the shapes that allow for it. It may be absent.
	Weight Expr
	// Parts are the queries that the shape holds within it.
	Parts []Query
	Limit int
}

// FromUser reports whether the query holds SQL that a user wrote.
func (q Query) FromUser() bool {
	return slices.ContainsFunc(q.Parts, Query.FromUser) ||
		slices.ContainsFunc(slices.Concat(q.Keys, q.Values, q.Params, []Expr{q.From, q.Where}), func(e Expr) bool { return e.Has(OpUserSQL) })
}

// Listing lists the slice's rows where the condition holds. Without columns it lists them all.
func Listing(s Slice, condition Expr, limit int, columns ...Expr) Query {
	return Query{Shape: "listing", From: s.From, Where: And(s.Filter(), condition), Values: columns, Limit: limit}
}
