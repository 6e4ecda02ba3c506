package chart

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"dqgate/internal/report"
	"dqgate/internal/result"
)

// Point is one partition's value, with the limits that it was judged by.
type Point struct {
	Label, Tip, Link string
	Status           result.Status
	Selected         bool
	Value, Expected  *float64
	Warn, Fail       *result.Band
}

// Series is a line chart of partitions, oldest first.
type Series struct {
	Title  string
	Unit   result.Unit
	Height float64
	// Shaded fills the span within the Fail band, as suits a forecast, in place of drawing its edges.
	Shaded bool
	// Cover holds values that the axis must reach.
	Cover  []float64
	Points []Point
}

// SVG draws the series, or nothing if it has no value.
func (s Series) SVG() template.HTML {
	values := s.extent()
	if values.empty() {
		return ""
	}
	for _, v := range s.Cover {
		values.include(&v)
	}
	p := newPlot(s.Title, s.Height, values, unitFormats(s.Unit)...)
	if s.Shaded {
		s.shade(p)
	} else {
		s.limit(p, "limit fail", func(pt Point) *result.Band { return pt.Fail })
	}
	s.limit(p, "limit warn", func(pt Point) *result.Band { return pt.Warn })
	var line, expected []vertex
	for i, pt := range s.Points {
		line, expected = append(line, vertex{s.x(i), pt.Value}), append(expected, vertex{s.x(i), pt.Expected})
	}
	p.path("expected", expected)
	p.path("line", line)
	for i := range s.Points {
		s.mark(p, i)
	}
	s.labelAxis(p)
	p.add(`</svg>`)
	return p.html()
}

func (s Series) width() float64  { return 100 / float64(len(s.Points)) }
func (s Series) x(i int) float64 { return (float64(i) + 0.5) * s.width() }

// extent covers the values, and the limits that are not so far off as to flatten them.
func (s Series) extent() span {
	values := emptySpan()
	for _, pt := range s.Points {
		values.include(pt.Value, pt.Expected)
	}
	all, size := values, max(math.Abs(values.low), math.Abs(values.high))
	for _, pt := range s.Points {
		for _, limit := range append(ends(pt.Warn), ends(pt.Fail)...) {
			if limit != nil && !values.empty() && (size == 0 || math.Abs(*limit) <= 20*size) {
				all.include(limit)
			}
		}
	}
	return all
}

func ends(b *result.Band) []*float64 {
	if b == nil {
		return []*float64{nil, nil}
	}
	return []*float64{b.Low, b.High}
}

func (s Series) limit(p *plot, class string, band func(Point) *result.Band) {
	for end := range 2 {
		var steps []vertex
		for i, pt := range s.Points {
			limit := ends(band(pt))[end]
			if slack := (p.values.high - p.values.low) * 1e-6; limit != nil && (*limit < p.values.low-slack || *limit > p.values.high+slack) {
				limit = nil
			}
			steps = append(steps, vertex{s.x(i) - s.width()/2, limit}, vertex{s.x(i) + s.width()/2, limit})
		}
		p.path(class, steps)
	}
}

// shade outlines each stretch of partitions that have a band: along its top, and back along its bottom.
func (s Series) shade(p *plot) {
	var outline, bottom []vertex
	for i, pt := range append(slices.Clone(s.Points), Point{}) {
		if pt.Fail == nil {
			slices.Reverse(bottom)
			outline, bottom = append(append(outline, bottom...), vertex{}), nil
			continue
		}
		for _, x := range []float64{s.x(i) - s.width()/10, s.x(i) + s.width()/10} {
			outline = append(outline, vertex{x, cmp.Or(pt.Fail.High, &p.values.high)})
			bottom = append(bottom, vertex{x, cmp.Or(pt.Fail.Low, &p.values.low)})
		}
	}
	p.path("band", outline)
}

// mark draws a point, and makes its whole column its target.
func (s Series) mark(p *plot, i int) {
	pt, class, radius := s.Points[i], "point", 2.5
	if pt.Selected {
		class += " selected"
	}
	if pt.Status.Troubled() || pt.Selected {
		radius = 4.5
	}
	closing := `</g>`
	if pt.Link == "" {
		p.add(`<g class="%s">`, class)
	} else {
		p.add(`<a class="%s" href="%s">`, class, pt.Link)
		closing = `</a>`
	}
	p.add(`<title>%s</title><rect x="%.2f%%" width="%.2f%%" height="%.0f"/>`, pt.Tip, s.x(i)-s.width()/2, s.width(), p.height)
	if pt.Value != nil {
		p.add(`<circle class="%s" cx="%.2f%%" cy="%.1f" r="%.1f"/>`, string(pt.Status), s.x(i), p.y(*pt.Value), radius)
	} else if pt.Status.Troubled() {
		p.add(`<text class="%s" x="%.2f%%" y="%.0f" text-anchor="middle">×</text>`, string(pt.Status), s.x(i), p.height-2)
	}
	p.markup.WriteString(closing)
}

func (s Series) labelAxis(p *plot) {
	last := len(s.Points) - 1
	for _, i := range slices.Compact([]int{0, last / 4, last / 2, last - last/4, last}) {
		p.label(s.x(i), s.Points[i].Label, i != 0 && i != last)
	}
}

func unitFormats(unit result.Unit) []func(float64) string {
	if unit == result.Fraction || unit == result.Seconds {
		return []func(float64) string{func(v float64) string { return report.Quantity(&v, unit) }}
	}
	return []func(float64) string{report.Short, report.Number}
}
