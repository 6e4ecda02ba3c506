package chart

import (
	"math"
	"slices"
)

// plot is a canvas with a vertical axis. Across, it runs from 0 to 100.
type plot struct {
	canvas
	height float64
	values span
}

const axisHeight = 24

func newPlot(title string, height float64, values span, formats ...func(float64) string) *plot {
	p := &plot{height: height}
	var ticks []float64
	p.values, ticks = values.rounded()
	p.add(`<svg class="plot" role="group" aria-label="%s" height="%.0f">`, title, height+axisHeight)
	for i, label := range labels(ticks, formats) {
		y := math.Round(p.y(ticks[i])) + 0.5
		p.add(`<line class="rule" x2="100%%" y1="%.1f" y2="%.1f"/><text x="-8" y="%.1f" text-anchor="end">%s</text>`, y, y, y+4, label)
	}
	return p
}

// labels uses the first format that tells the ticks apart.
func labels(ticks []float64, formats []func(float64) string) []string {
	texts := make([]string, len(ticks))
	for _, format := range formats {
		for i, tick := range ticks {
			texts[i] = format(tick)
		}
		if len(slices.Compact(slices.Clone(texts))) == len(texts) {
			break
		}
	}
	return texts
}

func (p *plot) y(value float64) float64 { return (1 - p.values.share(value)) * p.height }

// vertex is a place across and a value. A nil value breaks a line.
type vertex struct {
	x     float64
	value *float64
}

func (p *plot) path(class string, vertices []vertex) {
	if !slices.ContainsFunc(vertices, func(v vertex) bool { return v.value != nil }) {
		return
	}
	p.add(`<svg height="%.0f" viewBox="0 0 100 %.0f" preserveAspectRatio="none"><path class="%s" d="`, p.height, p.height, class)
	command := 'M'
	for _, v := range vertices {
		if v.value == nil {
			command = 'M'
			continue
		}
		p.add(`%c%.2f %.1f`, command, v.x, p.y(*v.value))
		command = 'L'
	}
	p.add(`"/></svg>`)
}

// label names a place across. Minor labels give way on a narrow screen.
func (p *plot) label(x float64, text string, minor bool) {
	anchor, class := "middle", ""
	if x < 5 {
		anchor = "start"
	} else if x > 95 {
		anchor = "end"
	}
	if minor {
		class = "minor"
	}
	p.add(`<text class="%s" x="%.2f%%" y="%.0f" text-anchor="%s">%s</text>`, class, x, p.height+axisHeight-4, anchor, text)
}
