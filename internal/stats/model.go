package stats

import (
	"math"
	"slices"
)

// model is a trend, a season and a local level, all fitted with medians, on a scale where the noise is even.
type model struct {
	// power picks the scale: 1 for x, 0.5 for √(x + offset), 0 for ln(x + offset).
	power, offset float64
	// next is the forecast and sigma its error, on that scale.
	next, sigma float64
	freedom     float64
	// loss is the mean negative log-likelihood, comparable between scales.
	loss float64
}

const (
	// recent is the number of latest values that set the level.
	recent = 9
	// slopeLags bounds how many later values of its phase each value is paired with.
	slopeLags = 12
)

// bestModel tries noise that is constant, that grows as a count's does, and that is in proportion to the value.
func bestModel(points []Point, period int) model {
	best := fit(points, period, model{power: 1})
	if low := lowest(points); low >= 0 && best.sigma > 0 {
		var offset, margin float64
		if low == 0 {
			// The likelihood flatters scales that stretch the gap above zero.
			margin = 0.08
			for _, p := range points {
				offset += 0.02 * p.Value / float64(len(points))
			}
			if whole(points) {
				offset = max(min(offset, 5), 1)
			}
		}
		for _, power := range []float64{0.5, 0} {
			if m := fit(points, period, model{power: power, offset: offset}); m.loss < best.loss-margin {
				best = m
			}
		}
	}
	return best
}

func (m model) forth(x float64) float64 {
	if m.power == 0 {
		return math.Log(x + m.offset)
	}
	return math.Pow(x+m.offset, m.power) / m.power
}

func (m model) back(y float64) float64 {
	switch m.power {
	case 0:
		return Finite(math.Exp(y) - m.offset)
	case 1:
		return y
	}
	return math.Pow(max(y, 0)*m.power, 1/m.power) - m.offset
}

// fit forecasts the next value, and measures the error by forecasting each past value without its own help.
func fit(points []Point, period int, m model) model {
	y := make([]float64, len(points))
	phases := make([][]int, period)
	for i, p := range points {
		y[i] = m.forth(p.Value)
		phases[p.Age%period] = append(phases[p.Age%period], i)
	}
	slope := seasonalSlope(points, y, phases)
	for i, p := range points {
		y[i] += slope * float64(p.Age)
	}
	overall := median(y)
	var others []float64
	season := func(phase, without int) float64 {
		others = others[:0]
		for _, i := range phases[phase] {
			if i != without {
				others = append(others, y[i])
			}
		}
		if len(others) == 0 {
			return overall
		}
		return median(others)
	}
	rest := make([]float64, len(points))
	for i, p := range points {
		// Among many values one has no pull, and sorting the others for each would be slow.
		if phase := p.Age % period; len(phases[phase]) > 100 && period == 1 {
			rest[i] = y[i] - overall
		} else {
			rest[i] = y[i] - season(phase, i)
		}
	}
	level := func(i int) float64 {
		if i < 3 {
			return 0
		}
		return median(rest[max(0, i-recent):i])
	}
	m.next = season(0, -1) + level(len(points))

	errors := make([]float64, len(points))
	for i := range points {
		errors[i] = math.Abs(rest[i] - level(i))
	}
	// Errors far beyond the bulk are past incidents, and do not widen the band.
	sorted := slices.Sorted(slices.Values(errors))
	limit := outlierZ * max(madToSigma*median(sorted), sorted[(len(sorted)-1)*3/4]/1.15)
	var squares, stretch, kept float64
	for i, e := range errors {
		if e <= limit {
			squares, kept = squares+e*e, kept+1
			if m.power != 1 {
				stretch += (m.power - 1) * math.Log(points[i].Value+m.offset)
			}
		}
	}
	m.sigma, m.freedom = math.Sqrt(squares/kept), 0.6*kept
	m.loss = math.Log(m.sigma) - stretch/kept
	return m
}

// seasonalSlope is the median change per cycle between values of the same phase (Theil and Sen).
func seasonalSlope(points []Point, y []float64, phases [][]int) float64 {
	var slopes []float64
	for _, phase := range phases {
		step := 1 + len(phase)/slopeLags
		for k, i := range phase {
			for l := k + step; l < len(phase); l += step {
				slopes = append(slopes, (y[phase[l]]-y[i])/float64(points[i].Age-points[phase[l]].Age))
			}
		}
	}
	if len(slopes) == 0 {
		return 0
	}
	return median(slopes)
}
