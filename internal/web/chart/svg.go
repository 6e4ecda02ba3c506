// Package chart draws inline SVG. Positions across are percentages, so that a chart fits any width while its
// text keeps its size. Colours come from the page's classes.
package chart

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strings"
)

// canvas gathers markup. Every string that it formats is escaped.
type canvas struct{ markup strings.Builder }

func (c *canvas) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(&c.markup, format, args...)
}

func (c *canvas) html() template.HTML { return template.HTML(c.markup.String()) }

// span is a range of values.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s span) empty() bool { return s.low > s.high }

func (s *span) include(values ...*float64) {
	for _, v := range values {
		if v != nil {
			s.low, s.high = min(s.low, *v), max(s.high, *v)
		}
	}
}

// share is where v lies in the span, from 0 to 1.
func (s span) share(v float64) float64 {
	share := (v - s.low) / (s.high - s.low)
	if math.IsNaN(share) {
		return 0.5 // The span has no width, or one that overflows.
	}
	return min(max(share, 0), 1)
}

// rounded widens the span to round numbers, and returns those.
func (s span) rounded() (span, []float64) {
	if size := max(math.Abs(s.low), math.Abs(s.high)); size == 0 {
		s.high = 1
	} else if s.high-s.low < size*1e-9 {
		s = span{s.low - size/10, s.high + size/10}
	}
	rough := s.high/4 - s.low/4
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple >= rough*0.999 {
			step *= multiple
			break
		}
	}
	first, last := math.Floor(s.low/step+1e-9), math.Ceil(s.high/step-1e-9)
	if wide := (span{first * step, last * step}); !(wide.high-wide.low < math.MaxFloat64) {
		return s, nil
	}
	var ticks []float64
	for i := range int(last-first) + 1 {
		ticks = append(ticks, (first+float64(i))*step)
	}
	return span{first * step, last * step}, ticks
}
