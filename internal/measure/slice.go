package measure

import (
	"strconv"
	"strings"
)

// Slice is the rows that a measure is taken over: one partition of a relation, or all of it.
type Slice struct {
	Source string
	From   Expr
	// Where is the table's own filter.
	Where  Expr
	Levels []Level
	// Columnar is the Relation's.
	Columnar bool
	// Past marks a partition that is read only as a baseline. It is kept out of the main scan,
	// whose other measures it does not need.
	Past bool
}

// Level is one column of a partition: it equals Value or, given Until, lies from Value up to Until.
type Level struct {
	Column, Value, Until Expr
	// Grain is equal for the spans of one cycle, which never overlap.
	Grain int
}

// Filter leaves the column bare, so that the engine prunes.
func (l Level) Filter() Expr {
	if l.Until.IsZero() {
		return Compare(l.Column, "=", l.Value)
	}
	return And(Compare(l.Column, ">=", l.Value), Compare(l.Column, "<", l.Until))
}

// Partition selects the partition's rows, without the table's own filter.
func (s Slice) Partition() Expr {
	parts := make([]Expr, len(s.Levels))
	for i, level := range s.Levels {
		parts[i] = level.Filter()
	}
	return And(parts...)
}

// Filter selects the slice's rows.
func (s Slice) Filter() Expr { return And(s.Partition(), s.Where) }

// Table is equal for slices that one query can read together.
func (s Slice) Table() string {
	var b strings.Builder
	for _, part := range []string{s.Source, s.From.Key(), s.Where.Key()} {
		b.WriteString(part)
		b.WriteByte(0)
	}
	for _, level := range s.Levels {
		b.WriteString(level.Column.Key())
		b.WriteString(strconv.Itoa(level.Grain))
	}
	return b.String()
}

// Key is equal for slices of the same rows.
func (s Slice) Key() string {
	key := s.Table()
	for _, level := range s.Levels {
		key += "\x00" + level.Value.Text + "\x00" + level.Until.Text
	}
	return key
}
