package chart

import (
	"html/template"

	"dqgate/internal/result"
)

// Gauge shows a value among its limits. It is empty for a result that lacks either.
func Gauge(r result.Result) template.HTML {
	all := emptySpan()
	all.include(append(ends(r.WarnOutside), ends(r.FailOutside)...)...)
	if r.Value == nil || all.empty() {
		return ""
	}
	all.include(r.Value)
	if r.Expected == nil {
		all.include(new(0.0))
	}
	margin := all.high/5 - all.low/5
	if margin == 0 {
		all.high, margin = all.high+5, 1
	}
	all = span{all.low - margin, all.high + margin}

	var c canvas
	zone := func(class string, low, high float64) {
		c.add(`<rect class="%s" x="%.1f%%" width="%.1f%%" y="4" height="6"/>`, class, 100*all.share(low), 100*(all.share(high)-all.share(low)))
	}
	outside := func(class string, b *result.Band) {
		if b != nil && b.Low != nil {
			zone(class, all.low, *b.Low)
		}
		if b != nil && b.High != nil {
			zone(class, *b.High, all.high)
		}
	}
	c.add(`<svg class="gauge" aria-hidden="true" height="14">`)
	zone("pass", all.low, all.high)
	outside("warn", r.WarnOutside)
	outside("fail", r.FailOutside)
	c.add(`<circle class="%s" cx="%.1f%%" cy="7" r="5"/></svg>`, string(r.Status), 100*all.share(*r.Value))
	return c.html()
}

// Spark is a small line with no axes. Its height covers at least leastSpan, so that noise looks flat.
func Spark(values []*float64, slots int, leastSpan float64) template.HTML {
	p := plot{height: 20, values: emptySpan()}
	if p.values.include(values...); p.values.empty() {
		return ""
	}
	p.values.low = min(p.values.low, p.values.high-leastSpan)
	line := make([]vertex, len(values))
	for i, v := range values {
		line[i] = vertex{100 * float64(slots-len(values)+i+1) / float64(slots), v}
	}
	p.add(`<svg class="spark" aria-hidden="true" height="20">`)
	p.path("line", line)
	if last := values[len(values)-1]; last != nil {
		p.add(`<circle cx="100%%" cy="%.1f" r="2.5"/>`, p.y(*last))
	}
	p.add(`</svg>`)
	return p.html()
}

// Tile is one place in a strip.
type Tile struct{ Class, Tip string }

// Strip draws tiles side by side, at the right end of a number of slots.
func Strip(tiles []Tile, slots int) template.HTML {
	var c canvas
	c.add(`<svg class="strip" role="img" aria-label="Recent partitions" viewBox="0 0 %d 18" height="18" preserveAspectRatio="none">`, slots*7)
	for i, tile := range tiles {
		c.add(`<rect class="%s" x="%d" width="5" height="18" rx="1"><title>%s</title></rect>`, tile.Class, (slots-len(tiles)+i)*7, tile.Tip)
	}
	c.add(`</svg>`)
	return c.html()
}
