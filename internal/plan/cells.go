package plan

import (
	"slices"
	"strconv"
	"strings"

	"dqgate/internal/measure"
)

// cells reads several partitions of a table in one query, and tells their rows apart.
type cells struct {
	filter measure.Expr
	// keys group the rows by partition. One partition needs none.
	keys []measure.Expr
	// index finds a partition by its keys, as joinKeys spells them.
	index map[string]int
}

func joinKeys(keys []string) string { return strings.Join(keys, "\x00") }

// cellsOf takes slices in order.
func cellsOf(parts []measure.Slice) cells {
	if len(parts) == 1 {
		return cells{filter: parts[0].Filter(), index: map[string]int{"": 0}}
	}
	c := cells{index: map[string]int{}}
	spelled := make([][]string, len(parts))
	var filters []measure.Expr
	for depth, level := range parts[0].Levels {
		// Each level is filtered apart, since engines prune on that but not on an OR of whole partitions.
		values := levelValues(parts, depth)
		filters = append(filters, levelFilter(values))
		class := level.Column.Type.Class
		bare := level.Until.IsZero() && (class == measure.Date || class == measure.Integer || class == measure.Text)
		numbers, position := make([]measure.Expr, len(values)), map[string]string{}
		for i, value := range values {
			numbers[i], position[value.Levels[0].Value.Text] = measure.IntLiteral(int64(i)), strconv.Itoa(i)
		}
		if bare {
			c.keys = append(c.keys, measure.AsKey(level.Column))
		} else {
			c.keys = append(c.keys, choose(values, numbers))
		}
		for i, part := range parts {
			key := part.Levels[depth].Value.Text
			if !bare {
				key = position[key]
			}
			spelled[i] = append(spelled[i], key)
		}
	}
	for i, keys := range spelled {
		c.index[joinKeys(keys)] = i
	}
	c.filter = measure.And(append(filters, parts[0].Where)...)
	return c
}

// find returns the position of a result row's partition, or false for one that was not asked for.
func (c cells) find(row []any) (int, bool) {
	keys := make([]string, len(c.keys))
	for i, key := range c.keys {
		keys[i] = key.Type.Key(row[i])
	}
	i, ok := c.index[joinKeys(keys)]
	return i, ok
}

// levelValues are the distinct values of one level, in order, each as a slice of that level alone.
func levelValues(parts []measure.Slice, depth int) []measure.Slice {
	values := make([]measure.Slice, len(parts))
	for i, part := range parts {
		values[i] = measure.Slice{Levels: part.Levels[depth : depth+1]}
	}
	slices.SortFunc(values, compareSlices)
	return slices.CompactFunc(values, func(a, b measure.Slice) bool { return compareSlices(a, b) == 0 })
}

func levelFilter(values []measure.Slice) measure.Expr {
	first := values[0].Levels[0]
	if len(values) == 1 {
		return first.Filter()
	}
	if first.Until.IsZero() {
		literals := make([]measure.Expr, len(values))
		for i, value := range values {
			literals[i] = value.Levels[0].Value
		}
		among := measure.In(first.Column, literals...)
		if !first.Column.Type.Ordered() {
			return among
		}
		// PostgreSQL prunes on a later column of a partition key by its bounds, and not by a list.
		return measure.And(measure.Compare(first.Column, ">=", literals[0]), measure.Compare(first.Column, "<=", literals[len(literals)-1]), among)
	}
	var spans []measure.Expr
	run := first
	for _, value := range values[1:] {
		if next := value.Levels[0]; next.Value.Text == run.Until.Text {
			run.Until = next.Until
		} else {
			spans, run = append(spans, run.Filter()), next
		}
	}
	if len(spans) == 0 {
		return run.Filter()
	}
	first.Until = run.Until
	return measure.And(first.Filter(), measure.Or(append(spans, run.Filter())...))
}

func compareSlices(a, b measure.Slice) int {
	return slices.CompareFunc(a.Levels, b.Levels, func(x, y measure.Level) int {
		if x.Value.Type.Numeric() {
			m, _ := measure.ParseNumber(x.Value.Text)
			n, _ := measure.ParseNumber(y.Value.Text)
			return m.Cmp(n)
		}
		return strings.Compare(x.Value.Text, y.Value.Text)
	})
}

// choose is the value that belongs to the row's partition. It bisects where the engine sorts as we do.
func choose(parts []measure.Slice, values []measure.Expr) measure.Expr {
	if len(parts) == 1 || !slices.ContainsFunc(values, func(e measure.Expr) bool { return e.Key() != values[0].Key() }) {
		return values[0]
	}
	if half, levels := len(parts)/2, parts[0].Levels; len(levels) == 1 && levels[0].Column.Type.Ordered() {
		below := measure.Compare(levels[0].Column, "<", parts[half].Levels[0].Value)
		return measure.Case(below, choose(parts[:half], values[:half]), choose(parts[half:], values[half:]))
	}
	var branches []measure.Expr
	for i, part := range parts[:len(parts)-1] {
		branches = append(branches, part.Partition(), values[i])
	}
	return measure.Case(append(branches, values[len(values)-1])...)
}
