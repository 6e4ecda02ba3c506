package rule

import (
	"fmt"
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/stats"
)

// profile is what the history keeps of a column in one partition: enough for any drift measure against it.
type profile struct {
	Period    int64       `json:"period"`
	Type      string      `json:"type"`
	Values    stats.Tally `json:"values"`
	Missing   stats.Tally `json:"missing,omitzero"`
	NonFinite stats.Tally `json:"non_finite,omitzero"`
	// Strategy is set where the rows are a sample.
	Strategy string        `json:"strategy,omitempty"`
	Summary  stats.Summary `json:"summary,omitempty"`
	// Categories holds the most frequent values; it is Cut where there are more. Scale turns its counts into rows.
	Categories map[string]int64 `json:"categories,omitempty"`
	Cut        bool             `json:"cut,omitempty"`
	Scale      float64          `json:"scale,omitempty"`
}

func (p profile) all() stats.Tally { return p.Values.Plus(p.Missing).Plus(p.NonFinite) }

// curve is the distribution, with the mass of the rows that it stands for.
func (p profile) curve() stats.Curve {
	c := p.Summary.Curve()
	if p.Strategy == "" || len(c) == 0 {
		return c
	}
	return c.Reweighed(nil, []float64{p.Values.Weight / c.Total()})
}

// axis is one column of a subject.
type axis struct {
	measure.Column
	// value is a float, or else a category.
	value   measure.Expr
	ordered bool
	secret  bool
	// known holds for the values that an enum rule lists. The others are one category.
	known measure.Expr
}

// subject is a column or a pair of columns, as one drift measure sees it.
type subject struct {
	axes    []axis
	measure string
}

// enumOf finds the enum rule that makes one category of a column's unlisted values.
func enumOf(v *View, column measure.Column) *Enum {
	for _, r := range v.Table.Rules {
		if enum, ok := r.Kind.(*Enum); ok && enum.Unknown == "other" {
			for _, name := range slices.Concat(r.keys()...) {
				if columns, err := v.Expand(name); err == nil && slices.Contains(columns, column) {
					return enum
				}
			}
		}
	}
	return nil
}

func (k *Drift) subjectOf(c *Check, key []measure.Column, name string) (subject, error) {
	s := subject{measure: name}
	if len(key) > 2 {
		return s, fmt.Errorf("joint bins take two columns, and the names match %d", len(key))
	}
	for _, column := range key {
		a := axis{Column: column, value: measure.Readable(column.Expr()), secret: c.Table.IsSensitive(column.Name)}
		switch enum := enumOf(c.View, column); {
		case stats.NeedsOrder(name) && !column.Type.Ordered():
			return s, fmt.Errorf("%w: for categories, use psi or jsd", wrongType(column, "numbers, dates or times for "+name))
		case enum != nil && !stats.NeedsOrder(name):
			value, allowed, err := enum.literals(column, c.Table.Zone)
			if err != nil {
				return s, err
			}
			a.known = measure.In(value, allowed...)
		case column.Type.Ordered():
			a.value, a.ordered = measure.AsFloat(column.Expr()), true
		}
		s.axes = append(s.axes, a)
	}
	return s, nil
}

// afresh reports whether the history keeps only the subject's counts. Joint bins depend on the baseline, and a summary
// of a sensitive number would hold some of its values.
func (s subject) afresh() bool {
	return s.measure != stats.DeltaMiss && (len(s.axes) > 1 || s.axes[0].ordered && s.axes[0].secret)
}

func (s subject) whyAfresh() string {
	if len(s.axes) > 1 {
		return "the history holds no joint bins"
	}
	return "the history holds no values of a sensitive number"
}

func (s subject) countsOnly() bool { return s.measure == stats.DeltaMiss || s.afresh() }

// identity is all that decides a stored profile. The measures of one column share it.
func (s subject) identity(c *Check) string {
	text := fmt.Sprint("profile ", s.countsOnly(), c.Table.Sample)
	for _, a := range s.axes {
		text += fmt.Sprint(a.value.Key(), a.known.Key(), a.secret)
	}
	return text
}

// size is the number of rows that the measure looks at, or that a sample of them stands for.
func (s subject) size(p profile) float64 { return s.tally(p).Weight }

func (s subject) tally(p profile) stats.Tally {
	if s.measure == stats.DeltaMiss {
		return p.all()
	}
	return p.Values
}

// usable holds where no axis is NULL, and finite where besides none is NaN or infinite.
func (s subject) usable() (present, finite measure.Expr) {
	for _, a := range s.axes {
		present, finite = measure.And(present, measure.NotNull(a.Expr())), measure.And(finite, a.usable())
	}
	return present, finite
}

func (a axis) usable() measure.Expr {
	if a.Type.NaN {
		return measure.IsFinite(a.Expr())
	}
	return measure.NotNull(a.Expr())
}

// stored measures the profile that the history keeps.
func (s subject) stored(scope Scope) profile {
	for _, a := range s.axes {
		if _, err := scope.Column(a.Name); err != nil {
			scope.Stop(err)
			return profile{}
		}
	}
	d, ok := scope.draw()
	if !ok {
		return profile{}
	}
	present, finite := s.usable()
	p := profile{Period: scope.Partition.Start.Unix(), Type: s.axes[0].Type.String(), Strategy: d.strategy, Values: d.tally(finite)}
	notNull := d.tally(present)
	p.Missing, p.NonFinite = d.tally(measure.Expr{}).Minus(notNull), notNull.Minus(p.Values)
	if !s.countsOnly() {
		s.axes[0].describe(d, &p, storedCategories, true)
	}
	return p
}

// storedCategories is how many categories a profile keeps, and manyCategories how many are read where that is too few.
const storedCategories, manyCategories = stats.ExactValues, 100_000

// describe adds the axis's summary or its most frequent categories to a profile.
func (a axis) describe(d draw, p *profile, most int, mask bool) {
	if a.ordered {
		p.Summary = d.summary(a.value, a.usable())
		return
	}
	m := measure.Measure{Kind: measure.Frequencies, Of: []measure.Expr{a.value}, Where: a.known, Limit: most + 1}
	if a.Type.NaN {
		m.Where = measure.And(a.usable(), a.known)
	}
	groups := d.weighed(m).Groups
	p.Categories, p.Cut, p.Scale = make(map[string]int64, len(groups)), len(groups) > most, d.scale()
	for key, count := range groups {
		if a.secret && mask {
			key = d.masked(key)
		}
		p.Categories[key] = count.Int64()
	}
}
