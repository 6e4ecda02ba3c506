package rule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"dqgate/internal/measure"
	"dqgate/internal/stats"
)

// The default numbers of bins.
const quantileBins, categoryBins = 10, 100

// restLabel names the bin of all other categories.
const restLabel = "(other)"

// binning is the bins of one axis: ranges between edges, or categories and one for the rest.
type binning struct {
	edges      []float64
	categories []string
	labels     []string
	// constant is set where the baseline holds one number: the bins are then that number and the rest.
	constant bool
}

func (b binning) counts(p profile) []float64 {
	if b.edges == nil {
		counts, rest := make([]float64, 0, len(b.labels)), p.Values.Weight
		for _, category := range b.categories {
			count := float64(p.Categories[category]) * p.Scale
			counts, rest = append(counts, count), rest-count
		}
		return append(counts, max(rest, 0))
	}
	return b.countsOf(p.curve())
}

func (b binning) countsOf(c stats.Curve) []float64 {
	counts := c.Counts(b.edges)
	if b.constant {
		return []float64{counts[1], counts[0] + counts[2]}
	}
	return counts
}

// binning chooses the axis's bins from the baseline.
func (w watch) binning(a axis, baseline []profile) binning {
	if !a.ordered {
		return w.categoryBinning(a, baseline)
	}
	curves := make([]stats.Curve, len(baseline))
	for i, p := range baseline {
		curves[i] = p.curve()
	}
	return w.rangeBinning(a, stats.Pool(curves...))
}

func (w watch) rangeBinning(a axis, pooled stats.Curve) (b binning) {
	spell := func(x float64) string {
		n := measure.FromFloat(x)
		if a.Type.Class == measure.Float && a.Type.Bits == 32 {
			n = n.AsFloat32()
		}
		return spellAs(n, a.Type, w.past.Table.Zone)
	}
	switch listed := len(w.Bins) > 1; {
	case pooled.Constant() && (!listed || w.measure == stats.W1):
		value := pooled.Quantile(0)
		b = binning{edges: []float64{math.Nextafter(value, math.Inf(-1)), value}, labels: []string{spell(value), restLabel}, constant: true}
		if a.secret {
			b.labels[0] = "the usual value"
		}
		return b
	case listed:
		for _, text := range w.Bins {
			edge, err := parseValue(text, a.Type, w.past.Table.Zone)
			if err != nil || !edge.Finite() {
				w.past.Stop(fmt.Errorf("bins: %s is of type %s, which has no value %q", a.Name, a.Type, text))
				edge = measure.Int(0)
			}
			if b.edges = append(b.edges, edge.Float64()); a.Type.Class == measure.Float && a.Type.Bits == 32 {
				b.edges[len(b.edges)-1] = float64(float32(edge.Float64()))
			}
		}
		slices.Sort(b.edges)
		b.edges = slices.Compact(b.edges)
	default:
		b.edges = pooled.Edges(cmp.Or(w.binCount(), quantileBins))
	}
	for i := range len(b.edges) + 1 {
		switch {
		case a.secret:
			b.labels = append(b.labels, fmt.Sprintf("bin %d of %d", i+1, len(b.edges)+1))
		case i == 0:
			b.labels = append(b.labels, "<= "+spell(b.edges[0]))
		case i == len(b.edges):
			b.labels = append(b.labels, "> "+spell(b.edges[i-1]))
		default:
			b.labels = append(b.labels, "("+spell(b.edges[i-1])+", "+spell(b.edges[i])+"]")
		}
	}
	return b
}

func (w watch) categoryBinning(a axis, baseline []profile) (b binning) {
	joint := len(w.axes) > 1
	if len(w.Bins) > 1 {
		for _, category := range w.Bins {
			if a.secret {
				category = w.past.masked(category)
			}
			if !slices.Contains(b.categories, category) {
				b.categories = append(b.categories, category)
			}
		}
	} else {
		pooled := map[string]float64{}
		for _, p := range baseline {
			for category, count := range p.Categories {
				pooled[category] += float64(count) * p.Scale
			}
		}
		b.categories = slices.SortedFunc(maps.Keys(pooled), func(x, y string) int {
			return cmp.Or(cmp.Compare(pooled[y], pooled[x]), cmp.Compare(x, y))
		})
		b.categories = b.categories[:min(len(pooled), cmp.Or(w.binCount(), categoryBins))]
	}
	for _, category := range b.categories {
		if a.secret && joint {
			category = w.past.masked(category)
		}
		b.labels = append(b.labels, spellKey(category))
	}
	b.labels = append(b.labels, restLabel)
	return b
}

// negligibleShare is the most of a partition that its bins may lack because its profile is cut.
const negligibleShare = 0.0002

// lacks reports whether a cut profile may hide rows of the bins that would move a drift value.
func (b binning) lacks(p profile) bool {
	if !p.Cut {
		return false
	}
	var hidden float64
	for _, category := range b.categories {
		if _, listed := p.Categories[category]; !listed {
			hidden++
		}
	}
	rarest := slices.Min(slices.Collect(maps.Values(p.Categories)))
	return hidden*float64(rarest)*p.Scale > negligibleShare*p.Values.Weight
}

// reread opens the rows of an earlier partition or, for nil, of this one. They may be gone by now.
func (w watch) reread(p *point[profile]) (d draw, ok bool) {
	scope := w.past.Scope
	if p != nil {
		view, err := Open(w.past.World, w.past.Table, p.scheduled)
		if err != nil {
			if !errors.Is(err, measure.ErrNoFiles) {
				w.past.Stop(err)
			}
			return draw{}, false
		}
		view.Slice.Past = true
		scope = w.past.Rule.scope(view)
		scope.Reader = w.past.Reader
	}
	return scope.draw()
}

// describeAfresh replaces the profiles of the points, and then of this partition, by ones read from the table.
// Partitions that no longer have values keep what the history holds.
func (w watch) describeAfresh(a axis, points []*point[profile], profiles []profile, most int) []profile {
	fresh := slices.Clone(profiles)
	for i, p := range append(slices.Clip(points), nil) {
		if d, ok := w.reread(p); ok {
			described := fresh[i]
			if a.describe(d, &described, most, len(w.axes) == 1); len(described.Summary)+len(described.Categories) > 0 {
				fresh[i] = described
			}
		}
	}
	return fresh
}

// jointCounts bins each column by the baseline, and has the engine count the pairs of bins in every partition.
func (w watch) jointCounts(points []*point[profile], profiles []profile) (labels []string, counts [][]float64, ok bool) {
	var described [2][]profile
	for i, a := range w.axes {
		described[i] = w.describeAfresh(a, points, profiles, storedCategories)[:len(points)]
	}
	var bins [2]binning
	for i, a := range w.axes {
		if !slices.ContainsFunc(described[i], func(p profile) bool { return !a.ordered || len(p.Summary) > 0 }) || w.past.Err() != nil {
			return nil, nil, false
		}
		bins[i] = w.binning(a, described[i])
	}
	across := int64(len(bins[1].labels))
	cell := measure.Arithmetic(measure.Arithmetic(bins[0].number(w.axes[0]), "*", measure.IntLiteral(across)), "+", bins[1].number(w.axes[1]))
	for _, first := range bins[0].labels {
		for _, second := range bins[1].labels {
			labels = append(labels, first+" × "+second)
		}
	}
	_, finite := w.usable()
	for _, p := range append(slices.Clip(points), nil) {
		row := make([]float64, len(labels))
		if d, ok := w.reread(p); ok {
			m := measure.Measure{Kind: measure.Frequencies, Of: []measure.Expr{w.past.hiding(cell)}, Where: finite, Limit: len(labels)}
			for key, count := range d.weighed(m).Groups {
				if i, err := strconv.Atoi(key); err == nil {
					row[i] = count.Float64() * d.scale()
				}
			}
		}
		counts = append(counts, row)
	}
	return labels, counts, w.past.Err() == nil
}

// number is the place of a row's bin among the labels.
func (b binning) number(a axis) measure.Expr {
	var cases []measure.Expr
	if b.constant {
		return measure.Case(measure.Compare(a.value, "=", measure.FloatLiteral(b.edges[1])), measure.IntLiteral(0), measure.IntLiteral(1))
	}
	for i, edge := range b.edges {
		cases = append(cases, measure.Compare(a.value, "<=", measure.FloatLiteral(edge)), measure.IntLiteral(int64(i)))
	}
	for i, category := range b.categories {
		cases = append(cases, isOneOf(a.value, category), measure.IntLiteral(int64(i)))
	}
	if len(cases) == 0 {
		return measure.IntLiteral(0)
	}
	return measure.Case(append(cases, measure.IntLiteral(int64(len(b.labels)-1)))...)
}

// isOneOf holds where a measure.Readable value has one of the keys that the engine gave for it.
func isOneOf(value measure.Expr, keys ...string) measure.Expr {
	var literals []measure.Expr
	var null measure.Expr
	for _, key := range keys {
		switch n, err := measure.ParseNumber(key); {
		case key == measure.NullKey:
			null = measure.IsNull(value)
		case value.Type.Numeric() && err == nil && n.Finite():
			literals = append(literals, measure.NumberLiteral(value.Type, n))
		case !value.Type.Numeric():
			literals = append(literals, measure.Literal(value.Type, key))
		}
	}
	if len(literals) == 0 {
		return measure.Or(null)
	}
	return measure.Or(null, measure.In(value, literals...))
}
