package plan

import (
	"errors"
	"testing"

	"dqgate/internal/measure"
)

var (
	key  = measure.Column{Name: "k", Type: measure.BigInt}.Expr()
	name = measure.Column{Name: "s", Type: measure.Varchar}.Expr()
)

func newPlanner() *Planner {
	return New(func(string) measure.Traits { return measure.Traits{MaxAggregates: 100} }, false)
}

func partitionOf(n int64) measure.Slice {
	level := measure.Level{Column: measure.Column{Name: "ds", Type: measure.BigInt}.Expr(), Value: measure.IntLiteral(n)}
	return measure.Slice{From: measure.Table(measure.Name("t"), false), Levels: []measure.Level{level}, Columnar: true}
}

// rowOf answers each of a step's values by its op, and others with the count.
func rowOf(step *Step, count int64, byOp map[string]int64) (row []any) {
	for _, value := range step.Query.Values {
		n, ok := byOp[value.Op]
		if !ok {
			n = count
		}
		row = append(row, n)
	}
	return row
}

func TestMeasuresAndPartitionsShareOneQuery(t *testing.T) {
	p := newPlanner()
	for day := range int64(90) {
		for _, m := range []measure.Measure{measure.Rows(), measure.Of(measure.Sum, key), measure.Of(measure.Max, key), measure.Of(measure.Sum, key)} {
			if _, err := p.Lookup(partitionOf(day), m); !errors.Is(err, measure.ErrNotYet) {
				t.Fatal(err)
			}
		}
	}
	steps := p.Next()
	if len(steps) != 1 {
		t.Fatalf("%d queries", len(steps))
	}
	if err := p.Answer(steps[0], [][]any{append([]any{int64(7)}, rowOf(steps[0], 3, map[string]int64{"sum": 12})...)}); err != nil {
		t.Fatal(err)
	}
	for day, want := range map[int64]string{7: "3 12", 8: "0 NULL"} {
		rows, _ := p.Lookup(partitionOf(day), measure.Rows())
		sum, err := p.Lookup(partitionOf(day), measure.Of(measure.Sum, key))
		if got := rows.Number().String() + " " + sum.Number().String(); err != nil || got != want {
			t.Errorf("day %d: got %s, %v; want %s", day, got, err, want)
		}
	}
}

func TestAFailingExpressionCostsOnlyItsOwnMeasure(t *testing.T) {
	p, broken := newPlanner(), errors.New("broken")
	measures := []measure.Measure{measure.Rows(), measure.Of(measure.Min, key), measure.CountOf(measure.UserSQL("bad")), measure.Of(measure.Max, key)}
	for _, m := range measures {
		_, _ = p.Lookup(partitionOf(1), m)
	}
	for steps := p.Next(); len(steps) > 0; steps = p.Next() {
		for _, step := range steps {
			if step.Query.FromUser() {
				p.Reject(step, broken)
			} else if err := p.Answer(step, [][]any{rowOf(step, 5, nil)}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for i, want := range []error{nil, nil, broken, nil} {
		if _, err := p.Lookup(partitionOf(1), measures[i]); !errors.Is(err, want) {
			t.Errorf("measure %d: got %v, want %v", i, err, want)
		}
	}
}

func TestACountThatMovesIsNoticed(t *testing.T) {
	p := newPlanner()
	for i, want := range []error{nil, ErrChanged} {
		_, _ = p.Lookup(partitionOf(1), measure.Of([]measure.Kind{measure.Min, measure.Max}[i], key))
		step := p.Next()[0]
		if err := p.Answer(step, [][]any{rowOf(step, int64(5+i), nil)}); !errors.Is(err, want) {
			t.Errorf("query %d: got %v, want %v", i, err, want)
		}
	}
}

func TestTheKeyAndTheSizePickThePlanForDuplicates(t *testing.T) {
	for _, c := range []struct {
		key                measure.Expr
		rows, max, variety int64
		want               string
	}{
		{key, smallRows, smallRows, varietyRows, ""},
		{key, 1e6, 2e6, varietyRows, "dense_distinct"},
		{key, 1e6, 1e15, varietyRows, "repeated_hashes"},
		{name, 1e6, 0, varietyRows, "repeated_hashes"},
		{name, 1e6, 0, varietyRows - 1, "distinct"},
	} {
		p := newPlanner()
		var shapes []string
		for range 4 {
			_, _ = p.Lookup(partitionOf(1), measure.Of(measure.Duplicates, c.key))
			for _, step := range p.Next() {
				row := rowOf(step, c.rows, map[string]int64{"min": 0, "max": c.max})
				if step.Query.Shape == "variety" {
					row = []any{c.variety}
				} else if step.Query.Shape != sharedScan {
					shapes = append(shapes, step.Query.Shape)
				}
				if err := p.Answer(step, [][]any{row}); err != nil {
					t.Fatal(err)
				}
			}
		}
		if append(shapes, "")[0] != c.want {
			t.Errorf("%d rows of %s up to %d: got %v, want %s", c.rows, c.key.Text, c.max, shapes, c.want)
		}
	}
}
