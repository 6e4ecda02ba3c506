package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

type cycle struct {
	seasons                []int
	window, history, total int
}

var (
	daily   = cycle{[]int{7}, 60, 21, 200}
	hourly  = cycle{[]int{168, 24}, 1440, 504, 700}
	monthly = cycle{[]int{12}, 60, 24, 100}
)

// replay judges a series as a rule does: a value that fails is left out of later windows. It counts the alarms, and
// the cycles on which the faulty value would have been noticed.
func replay(c cycle, values []float64, fault func(float64) float64) (alarms, noticed, judged int) {
	var accepted []int
	for now, value := range values {
		var points []Point
		for _, then := range accepted {
			if now-then <= c.window {
				points = append(points, Point{Age: now - then, Value: values[then]})
			}
		}
		if now >= c.history {
			band := Forecaster{Seasons: c.seasons, Width: 1}.Forecast(points)
			outside := func(x float64) bool { return !(band.Low <= x && x <= band.High) }
			if judged++; outside(fault(value)) {
				noticed++
			}
			if outside(value) {
				alarms++
				continue
			}
		}
		accepted = append(accepted, now)
	}
	return alarms, noticed, judged
}

func TestForecastIsQuietYetNoticesFaults(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	noise := r.NormFloat64
	count := func(mean float64) float64 { return distuv.Poisson{Lambda: mean, Src: r}.Rand() }
	times := func(k float64) func(float64) float64 { return func(x float64) float64 { return k * x } }
	plus := func(k float64) func(float64) float64 { return func(x float64) float64 { return k + x } }
	weekday := func(t float64) float64 { return []float64{1, 1, 1, 1, 0.9, 0.5, 0.4}[int(t)%7] }
	hour := func(t float64) float64 { return (1.05 + math.Sin(t*math.Pi/12)) * weekday(t/24) }
	for _, s := range []struct {
		name  string
		cycle cycle
		value func(t float64) float64
		fault func(float64) float64
	}{
		{"noise", daily, func(float64) float64 { return 1000 + 20*noise() }, times(0.8)},
		{"wide noise", daily, func(float64) float64 { return 1000 + 100*noise() }, times(0.1)},
		{"skewed noise", daily, func(float64) float64 { return math.Exp(5 + 0.5*noise()) }, times(100)},
		{"around zero", daily, func(float64) float64 { return noise() }, plus(9)},
		{"negative", daily, func(t float64) float64 { return -500*weekday(t) + 5*noise() }, times(0.5)},
		{"offset", daily, func(float64) float64 { return 1e9 + 0.01*noise() }, plus(1)},
		{"linear growth", daily, func(t float64) float64 { return 1000 + 30*t + 20*noise() }, times(0.8)},
		{"compound growth", daily, func(t float64) float64 { return 1000 * math.Pow(1.03, t) * weekday(t) * (1 + 0.02*noise()) }, times(0.75)},
		{"exact growth", daily, func(t float64) float64 { return 0.1 * (t + 1) }, times(0.8)},
		{"wandering", daily, func(t float64) float64 { return 1000 + 100*math.Sin(t/20) + 10*noise() }, times(0.7)},
		{"small counts", daily, func(float64) float64 { return count(3) }, plus(25)},
		{"rare counts", daily, func(float64) float64 { return count(0.2) }, plus(25)},
		{"zero-inflated", daily, func(t float64) float64 {
			// The first weeks show the habit: after nothing but zeros, a value is rightly an alarm.
			if r.IntN(4) == 0 || t == 3 || t == 9 || t == 15 {
				return 100 * r.ExpFloat64()
			}
			return 0
		}, plus(5000)},
		{"closed at weekends", daily, func(t float64) float64 { return count(5000 * math.Floor(weekday(t)+0.2)) }, plus(1000)},
		{"constant", daily, func(float64) float64 { return 1e6 }, times(0.8)},
		{"hourly", hourly, func(t float64) float64 { return 1e4 * hour(t) * (1 + 0.03*noise()) }, times(0.7)},
		{"hourly counts", hourly, func(t float64) float64 { return count(20 * hour(t)) }, plus(60)},
		{"monthly", monthly, func(t float64) float64 { return (1000 + 5*t) * (1 + float64(int(t)%12/11)) * (1 + 0.02*noise()) }, times(0.7)},
	} {
		var alarms, noticed, judged int
		for judged < 1500 && (s.cycle.window < 100 || judged < 500) {
			values := make([]float64, s.cycle.total)
			for i := range values {
				values[i] = s.value(float64(i))
			}
			a, n, j := replay(s.cycle, values, s.fault)
			alarms, noticed, judged = alarms+a, noticed+n, judged+j
		}
		if t.Logf("%s: %d alarms, %d noticed, of %d", s.name, alarms, noticed, judged); 200*alarms > judged || 100*noticed < 95*judged {
			t.Errorf("%s: too many alarms or too few faults noticed", s.name)
		}
	}
}

func series(values ...float64) []Point {
	points := make([]Point, len(values))
	for i, value := range values {
		points[i] = Point{Age: len(values) - i, Value: value}
	}
	return points
}

func TestForecastOfAConstant(t *testing.T) {
	f := Forecaster{Seasons: []int{7}, Width: 1}
	points := series(slices.Repeat([]float64{1e6}, 30)...)
	points[10].Value, points[11].Value, points[28].Value = 0, 0, 5e7
	if band := f.Forecast(points); band != (Band{8.5e5, 1e6, 1.15e6}) {
		t.Errorf("past incidents gave %v", band)
	}
	zeros := series(make([]float64, 30)...)
	zeros[5].Value = 5000
	if band := f.Forecast(zeros); band.Low != 0 || band.High > 10 {
		t.Errorf("one incident among zeros gave %v", band)
	}
	if band := f.Forecast(series(3)); band.Expected != 3 {
		t.Errorf("one value gave %v", band)
	}
}

func TestForecastFollowsAnAcceptedShift(t *testing.T) {
	points := series(slices.Repeat([]float64{100, 100, 100, 100, 100, 60, 60}, 6)[:40]...)
	points = append(points[:32], Point{Age: 1, Value: 50, NewLevel: true})
	near(t, "expected", Forecaster{Seasons: []int{7}, Width: 1}.Forecast(points).Expected, 30, 1e-9)
}
