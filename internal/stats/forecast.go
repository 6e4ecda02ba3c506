package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Point is a past value of a series.
type Point struct {
	// Age is how many cycles ago it was measured, at least 1.
	Age   int
	Value float64
	// NewLevel says that the series was accepted to have moved to this value for good, and NewPhase that only this
	// phase of its season has.
	NewLevel, NewPhase bool
}

// Forecaster says what kind of series is forecast, and how wide its band is.
type Forecaster struct {
	// Seasons are the periods that the series may have, in cycles, longest first: 7 for days, 168 and 24 for hours.
	Seasons []int
	// Width multiplies the width of the band; 1 is the default.
	Width float64
}

// Band is a forecast: a value from Low to High is normal.
type Band struct{ Low, Expected, High float64 }

const (
	// falseAlarms is the share of normal values that the default band would leave out if the noise were Gaussian.
	falseAlarms = 0.0002
	// Real series have holidays. A band therefore reaches calmShare of the expected value, but no more than calmSigmas
	// of the noise, so that a very steady series is still watched closely.
	calmShare  = 0.15
	calmSigmas = 40
)

// Forecast gives the band of the value at age 0. The points are oldest first, may have gaps, and must not be empty.
func (f Forecaster) Forecast(points []Point) Band {
	points = f.levelled(points)
	period := f.period(points)
	busy, band, ok := f.intermittent(points, period)
	if ok {
		return band
	}
	m := bestModel(busy, period)
	z := distuv.StudentsT{Sigma: 1, Nu: max(m.freedom, 3)}.Quantile(1-falseAlarms/2) * f.Width
	band = Band{m.back(m.next - z*m.sigma), m.back(m.next), m.back(m.next + z*m.sigma)}

	floor := calmShare * math.Abs(band.Expected)
	if noise := m.back(m.next+m.sigma) - band.Expected; noise > 1e-12*math.Abs(band.Expected) {
		floor = min(floor, calmSigmas*noise)
	}
	if whole(points) && varies(points) {
		// Small counts move in steps, which a spread measured on a few of them understates.
		floor = max(floor, min(3*math.Sqrt(math.Abs(band.Expected)+1), 4))
	}
	band.Low, band.High = min(band.Low, band.Expected-floor*f.Width), max(band.High, band.Expected+floor*f.Width)
	if lowest(points) >= 0 {
		band.Low, band.Expected, band.High = max(band.Low, 0), max(band.Expected, 0), max(band.High, 0)
	}
	return band
}

// period is the longest season that the points cover twice.
func (f Forecaster) period(points []Point) int {
	for _, season := range f.Seasons {
		if points[0].Age >= 2*season && len(points) >= 3*season/2 {
			return season
		}
	}
	return 1
}

// levelled moves the values before each accepted shift to the new level, which keeps their season and their noise.
func (f Forecaster) levelled(points []Point) []Point {
	points = slices.Clone(points)
	for i, shift := range points {
		if !shift.NewLevel && !shift.NewPhase || i == 0 {
			continue
		}
		before := make([]Point, i)
		for j, p := range points[:i] {
			before[j] = Point{Age: p.Age - shift.Age, Value: p.Value}
		}
		expected, period := f.Forecast(before).Expected, f.period(before)
		for j := range i {
			if shift.NewLevel || before[j].Age%period == 0 {
				points[j].Value = Carry(points[j].Value, expected, shift.Value)
			}
		}
	}
	return points
}

// Carry moves a value from one level to another: in proportion where that makes sense, and otherwise by their difference.
func Carry(value, from, to float64) float64 {
	if from != 0 && to/from >= 0 {
		return value * (to / from)
	}
	return value + (to - from)
}

// intermittent deals with zeros. Phases of the season that are usually zero, such as weekends, are set apart from the
// busy ones. It gives the band itself if age 0 is such a phase, or if zeros come at random.
func (f Forecaster) intermittent(points []Point, period int) (busy []Point, band Band, ok bool) {
	balance := make([]int, period)
	for _, p := range points {
		if p.Value == 0 {
			balance[p.Age%period]++
		} else {
			balance[p.Age%period]--
		}
	}
	var quiet []Point
	var surprises, zeros int
	for _, p := range points {
		usuallyZero := balance[p.Age%period] > 0
		if usuallyZero {
			quiet = append(quiet, p)
		} else {
			busy = append(busy, p)
		}
		if usuallyZero != (p.Value == 0) {
			surprises++
		}
		if p.Value == 0 {
			zeros++
		}
	}
	switch {
	case 5*zeros >= len(points) && 8*surprises >= len(points), 4*len(busy) < len(points) && surprises > 0:
		return nil, f.sporadic(points), true
	case balance[0] > 0 || len(busy) == 0:
		return nil, f.sporadic(quiet), true
	}
	return busy, Band{}, false
}

// sporadic is the band of values that are often zero: from zero to well past the usual size of the others.
func (f Forecaster) sporadic(points []Point) Band {
	var values, sizes []float64
	for _, p := range points {
		if values = append(values, p.Value); p.Value != 0 {
			sizes = append(sizes, math.Abs(p.Value))
		}
	}
	var reach float64
	if len(sizes) > 0 && whole(points) {
		reach = 4
	}
	// One or two large values among many zeros are incidents, not a habit.
	if n := len(sizes); n >= 3 || n == 2 && len(points) <= 30 {
		slices.Sort(sizes)
		usual, high := median(sizes), sizes[n*4/5]
		reach += max(2*usual, usual+6*(high-usual)) * (1 + 4/float64(n))
	}
	band := Band{Expected: median(values), High: reach * f.Width}
	if lowest(points) < 0 {
		band.Low = -band.High
	}
	return band
}

func whole(points []Point) bool {
	return !slices.ContainsFunc(points, func(p Point) bool { return p.Value != math.Trunc(p.Value) })
}

// varies reports whether more than a few values differ from the usual one.
func varies(points []Point) bool {
	changes := 0
	for i := 1; i < len(points); i++ {
		if points[i].Value != points[i-1].Value {
			changes++
		}
	}
	return 8*changes > len(points)
}

func lowest(points []Point) float64 {
	low := math.Inf(1)
	for _, p := range points {
		low = min(low, p.Value)
	}
	return low
}
