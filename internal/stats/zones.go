package stats

import (
	"math"
	"slices"
)

const (
	// heavyShare bounds the rows in a bucket of several values, and so each side's error in KS.
	heavyShare = 0.0025
	// maxBlur bounds a bucket's share of the rows times its width in IQRs, and so its error in W1.
	maxBlur = 0.0005
	// maxQuartileWidth bounds the width in IQRs of a bucket that holds a quartile.
	maxQuartileWidth = 0.02
	// enoughBuckets stops splits for width alone: Compact would undo them.
	enoughBuckets = 20000
	// maxZones and maxPieces bound the size of one round's SQL and of its answer.
	maxZones  = 48
	maxPieces = 1 << 15
)

// Zone asks the engine to group the values from Low to High again, by floor((f(x) − Origin) / Span · Pieces), where
// f(x) is ln|x| if Log is set, and otherwise x.
type Zone struct {
	Low, High    float64
	Log          bool
	Origin, Span float64
	Pieces       int
}

// Zones names the ranges that the next round must split, in ascending order. A finished summary has none.
func (s Summary) Zones() []Zone {
	if s.Exact() {
		return nil
	}
	n, scale, few := float64(s.Count()), s.Curve().Scale(), s.fewValues()
	// Where far tails dwarf the IQR they make W1 large too, and its bound is then relative.
	spread := max(scale, s.meanDeviation()/10)
	var zones []Zone
	var before float64
	// A short statement matters, most of all in a replay: zones are joined for free while they have few pieces.
	// With few rows the answer is small however many pieces there are.
	spare, free := maxPieces, maxPieces/8
	if n <= maxPieces {
		spare, free = 16*maxPieces, 8*maxPieces
	}
	for i, b := range s {
		count := float64(b.Count)
		quartile := holdsLandmark(before, before+count, n, 4) && before > 1 && before+count < n-1
		before += count
		if b.exact() {
			continue
		}
		excess := count / n / heavyShare
		if len(s) < enoughBuckets {
			excess = max(excess, min(count/n*b.width()/spread/maxBlur, 16))
			if quartile {
				excess = max(excess, min(b.width()/scale/maxQuartileWidth, 64))
			}
		}
		// The flanks of a heavy bucket are where density changes fastest, and they cost no further round.
		flank := slices.ContainsFunc(s[max(0, i-2):min(i+3, len(s))], func(o Bucket) bool {
			return !o.exact() && float64(o.Count) > max(n*heavyShare, 4*count)
		})
		if excess <= 1 && !few && !flank {
			continue
		}
		zone := newZone(b, int(8*max(excess, 1)))
		if last := len(zones) - 1; last >= 0 {
			if both, ok := zones[last].extended(zone, spare/2, free); ok {
				spare -= both.Pieces - zones[last].Pieces
				zones[last] = both
				continue
			}
		}
		if len(zones) == maxZones || spare < zone.Pieces {
			break
		}
		zones, spare = append(zones, zone), spare-zone.Pieces
	}
	return zones
}

func (s Summary) meanDeviation() (mean float64) {
	n, centre := float64(s.Count()), s.Curve().Quantile(0.5)
	for _, b := range s {
		mean += float64(b.Count) / n * math.Abs(b.Min-centre)
	}
	return mean
}

// newZone splits one bucket. One that spans orders of magnitude, as those at the ends of the first grid may, is split
// by logarithm.
func newZone(b Bucket, pieces int) Zone {
	zone := Zone{Low: b.Min, High: b.Max, Origin: b.Min, Span: b.width(), Pieces: pieces}
	if ratio := b.Max / b.Min; b.Min != 0 && b.Max != 0 && ratio >= 0 && (ratio > 16 || ratio < 1.0/16) {
		zone.Log, zone.Origin = true, math.Log(math.Abs(b.Min))
		zone.Span = math.Log(math.Abs(b.Max)) - zone.Origin
	}
	return zone
}

// extended covers z and the next zone at the finer of their steps, unless that takes too many more pieces.
func (z Zone) extended(next Zone, spare, free int) (Zone, bool) {
	span := next.High - z.Low
	pieces := math.Ceil(span / min(z.Span/float64(z.Pieces), next.Span/float64(next.Pieces)))
	affordable := pieces-float64(z.Pieces) <= float64(min(spare, max(16*next.Pieces, z.Pieces/2, free-z.Pieces)))
	if z.Log || next.Log || !affordable {
		return Zone{}, false
	}
	return Zone{Low: z.Low, High: next.High, Origin: z.Low, Span: span, Pieces: int(pieces)}, true
}

// Split replaces the buckets inside the zones with the pieces that the engine returned for them.
func (s Summary) Split(zones []Zone, pieces []Bucket) Summary {
	kept := slices.DeleteFunc(slices.Clone(s), func(b Bucket) bool {
		return slices.ContainsFunc(zones, func(z Zone) bool { return z.Low <= b.Min && b.Max <= z.High })
	})
	return NewSummary(append(kept, pieces...))
}
