package rule

import (
	"errors"

	"dqgate/internal/measure"
	"dqgate/internal/stats"
)

// mostRounds ends a summary whose rows keep changing under it.
const mostRounds = 40

// fewRows is the size up to which a partition is grouped by value at once. Zones would come to as many buckets, in
// more rounds, and in a replay by statements that take longer to parse than to run.
const fewRows = 5000

// summarising is a summary on its way. A replay comes back to it for every partition whose baseline holds it.
type summarising struct {
	summary stats.Summary
	rounds  int
	// next is the histogram of the zones. Its Kind is empty once the summary is finished.
	next  measure.Measure
	zones []stats.Zone
}

// summary asks for the rounds of a stats.Summary of the float x, one after another. Check Err before using it.
func (d draw) summary(x, usable measure.Expr) stats.Summary {
	histogram := func(where, key measure.Expr) measure.Measure {
		return d.weighing(measure.Measure{Kind: measure.Histogram, Of: []measure.Expr{x, key}, Where: where})
	}
	rows, err := d.World.Lookup(d.Slice, measure.Rows())
	if d.Stop(err); err != nil {
		return nil
	}
	first := histogram(usable, gridKey(x))
	if rows.Count() <= fewRows {
		first = histogram(usable, x)
	}
	name := d.Slice.Key() + first.Key()
	s, begun := d.World.Memo()[name].(*summarising)
	if !begun {
		s = &summarising{next: first}
		d.World.Memo()[name] = s
	}
	for s.next.Kind != "" {
		value, err := d.World.Lookup(d.Slice, s.next)
		if err == nil && s.rounds == mostRounds {
			err = errors.New("the column's values changed while they were being read")
		}
		if d.Stop(err); err != nil {
			return nil
		}
		pieces := make([]stats.Bucket, len(value.Buckets))
		for i, b := range value.Buckets {
			pieces[i] = stats.Bucket(b)
		}
		s.summary, s.rounds = s.summary.Split(s.zones, pieces), s.rounds+1
		if s.zones = s.summary.Zones(); len(s.zones) == 0 {
			s.summary, s.next = s.summary.Compact(), measure.Measure{}
		} else {
			inside, key := zoneKey(x, s.zones)
			s.next = histogram(measure.And(usable, measure.Varying(d.hiding(inside))), measure.Varying(d.hiding(key)))
		}
	}
	return s.summary
}

// gridKey is the first round's bucket. The offset keeps it away from 0, so that its sign is that of x.
func gridKey(x measure.Expr) measure.Expr {
	number := measure.FloatLiteral
	size := measure.Call("least", measure.Call("greatest", measure.Call("abs", x), number(stats.GridFloor)), number(stats.GridCeiling))
	step := measure.Call("floor", measure.Arithmetic(measure.Call("ln", size), "*", number(stats.GridSteps)))
	return measure.Arithmetic(measure.Arithmetic(step, "+", number(1e5)), "*", measure.Call("sign", x))
}

// zoneKey numbers the pieces of all the zones. It tests the zones by halves, since a row meets every test on its way.
func zoneKey(x measure.Expr, zones []stats.Zone) (inside, key measure.Expr) {
	number := measure.FloatLiteral
	var build func(from, to int) (inside, key measure.Expr)
	build = func(from, to int) (inside, key measure.Expr) {
		if middle := (from + to) / 2; middle > from {
			lowInside, lowKey := build(from, middle)
			highInside, highKey := build(middle, to)
			low := measure.Compare(x, "<", number(zones[middle].Low))
			return measure.Case(low, lowInside, highInside), measure.Case(low, lowKey, highKey)
		}
		z, place := zones[from], x
		if z.Log {
			place = measure.Call("ln", measure.Call("abs", x))
		}
		place = measure.Arithmetic(measure.Arithmetic(place, "-", number(z.Origin)), "/", number(z.Span))
		piece := measure.Call("floor", measure.Arithmetic(place, "*", number(float64(z.Pieces))))
		return measure.And(measure.Compare(x, ">=", number(z.Low)), measure.Compare(x, "<=", number(z.High))),
			measure.Arithmetic(piece, "+", number(float64(from)*1e6))
	}
	return build(0, len(zones))
}
