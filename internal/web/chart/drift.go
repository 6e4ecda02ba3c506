package chart

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"dqgate/internal/report"
	"dqgate/internal/result"
)

const mostBars = 15

// Bar is one bin, with the new share drawn over the baseline's.
type Bar struct {
	result.Bin
	SVG template.HTML
}

// Bars overlays two distributions bin by bin. Of many bins, it keeps those that moved most.
func Bars(bins []result.Bin) []Bar {
	if len(bins) > mostBars {
		bins = slices.SortedStableFunc(slices.Values(bins), func(a, b result.Bin) int {
			return cmp.Compare(math.Abs(b.Q-b.P), math.Abs(a.Q-a.P))
		})[:mostBars]
	}
	var shares span
	for _, bin := range bins {
		shares.include(&bin.P, &bin.Q)
	}
	bars := make([]Bar, len(bins))
	for i, bin := range bins {
		var c canvas
		c.add(`<svg class="bars" aria-hidden="true" height="18"><rect class="before" width="%.1f%%" height="18" rx="2"/>`+
			`<rect class="now" width="%.1f%%" y="5" height="8" rx="1"/></svg>`, 100*shares.share(bin.P), 100*shares.share(bin.Q))
		bars[i] = Bar{bin, c.html()}
	}
	return bars
}

// Curves overlays the two distribution functions of a numeric column. Their outermost 1% may be cut off.
func Curves(d *result.Drift) template.HTML {
	before, now := cumulate(d.BaselineCurve), cumulate(d.Curve)
	across := emptySpan()
	for _, curve := range [][]vertex{before, now} {
		if len(curve) == 0 {
			return ""
		}
		for _, share := range []float64{0.01, 0.99} {
			across.include(&curve[slices.IndexFunc(curve, func(v vertex) bool { return *v.value >= share })].x)
		}
	}
	across, ticks := across.rounded()
	p := newPlot("Share of rows at or below each value", 180, span{0, 1}, report.Percent)
	p.path("before", thinned(before, across))
	p.path("line", thinned(now, across))
	for i, label := range labels(ticks, unitFormats("")) {
		p.label(100*across.share(ticks[i]), label, i != 0 && i != len(ticks)-1)
	}
	p.add(`</svg>`)
	return p.html()
}

// cumulate turns (min, max, count) buckets into a distribution function.
func cumulate(buckets [][3]float64) (curve []vertex) {
	var total, below float64
	for _, b := range buckets {
		total += b[2]
	}
	if total == 0 {
		return nil
	}
	for _, b := range buckets {
		curve = append(curve, vertex{b[0], new(below / total)}, vertex{b[1], new((below + b[2]) / total)})
		below += b[2]
	}
	return curve
}

// thinned places a curve across the plot, without the vertices that are too close to see.
func thinned(curve []vertex, across span) []vertex {
	kept := []vertex{{0, new(0.0)}}
	for _, v := range curve {
		v.x = 100 * across.share(v.x)
		if last := kept[len(kept)-1]; v.x-last.x > 0.3 || *v.value-*last.value > 0.004 {
			kept = append(kept, v)
		}
	}
	return append(kept, vertex{100, new(1.0)})
}
