package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Shares turns counts into shares of their sum. Counts that sum to nothing stay zero.
func Shares(counts []float64) []float64 {
	shares, sum := slices.Clone(counts), floats.Sum(counts)
	for i := range shares {
		if sum > 0 {
			shares[i] /= sum
		}
	}
	return shares
}

// Binned is a baseline P and a new partition Q as shares of the same bins, with the smoothing of each.
type Binned struct {
	P, Q           []float64
	AlphaP, AlphaQ float64
}

// Smoothing is the default α of a side with n rows.
func Smoothing(n float64) float64 { return 0.5 / n }

// Terms is each bin's part in psi, kl or jsd. A bin that is empty on both sides has none, and is not counted as a bin.
func (b Binned) Terms(measure string) []float64 {
	var bins float64
	for i := range b.P {
		if b.P[i] > 0 || b.Q[i] > 0 {
			bins++
		}
	}
	terms := make([]float64, len(b.P))
	for i := range terms {
		if b.P[i] == 0 && b.Q[i] == 0 {
			continue
		}
		p, q := (b.P[i]+b.AlphaP)/(1+b.AlphaP*bins), (b.Q[i]+b.AlphaQ)/(1+b.AlphaQ*bins)
		switch measure {
		case KL:
			terms[i] = relativeEntropy(p, q)
		case JSD:
			terms[i] = (relativeEntropy(p, (p+q)/2) + relativeEntropy(q, (p+q)/2)) / 2 / math.Ln2
		default:
			terms[i] = relativeEntropy(p, q) + relativeEntropy(q, p)
		}
	}
	return terms
}

func relativeEntropy(p, q float64) float64 {
	if p == 0 {
		return 0
	}
	return p * math.Log(p/q)
}

// Value is psi, kl or jsd. Without smoothing, a bin that is empty on one side can make it infinite.
func (b Binned) Value(measure string) float64 { return max(0, floats.Sum(b.Terms(measure))) }

// The chi-square approximation does not hold in a bin that expects fewer than sparseCount values. Such bins are pooled
// until they hold poolCount.
const sparseCount, poolCount = 5, 20

// PValue tests whether samples of n and m values come from one distribution: PSI / (1/n + 1/m) is then chi-square.
func (b Binned) PValue(n, m float64) float64 {
	order := make([]int, len(b.P))
	for i := range order {
		order[i] = i
	}
	// Bins are ordered by both samples together: an order by either alone would sort noise into a difference.
	expected := func(p, q float64) float64 { return (p*n + q*m) / (n + m) * min(n, m) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(expected(b.P[i], b.Q[i]), expected(b.P[j], b.Q[j])) })
	pooled := Binned{AlphaP: Smoothing(n), AlphaQ: Smoothing(m)}
	var p, q float64
	for rank, i := range order {
		p, q = p+b.P[i], q+b.Q[i]
		if expected(b.P[i], b.Q[i]) >= sparseCount || max(p, q)*min(n, m) >= poolCount || rank+1 == len(order) {
			pooled.P, pooled.Q, p, q = append(pooled.P, p), append(pooled.Q, q), 0, 0
		}
	}
	if len(pooled.P) < 2 {
		return 1
	}
	return distuv.ChiSquared{K: float64(len(pooled.P) - 1)}.Survival(pooled.Value(PSI) / (1/n + 1/m))
}

// Moved lists the bins that account for most of the difference, largest first.
func (b Binned) Moved(most int) []int {
	terms := b.Terms(JSD)
	var order []int
	for i, term := range terms {
		if term > 0 && term >= floats.Max(terms)/10 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(terms[j], terms[i]) })
	return order[:min(most, len(order))]
}

// ProportionsP is the two-sided p-value of the difference between shares p and q of n and m rows.
func ProportionsP(p, q, n, m float64) float64 {
	pooled := (p*n + q*m) / (n + m)
	if p == q {
		return 1
	}
	return 2 * distuv.UnitNormal.Survival(math.Abs(p-q)/math.Sqrt(pooled*(1-pooled)*(1/n+1/m)))
}

const (
	madToSigma = 1.4826
	outlierZ   = 3.5
)

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// RobustFactors takes the counts of each baseline partition in each bin, and returns what to multiply each by. A
// partition whose share of a bin lies z > 3.5 scaled MADs from the median counts for 3.5/z in that bin's weighted mean
// share. The factors keep the total count.
func RobustFactors(counts [][]float64) [][]float64 {
	factors, shares, sizes := make([][]float64, len(counts)), make([][]float64, len(counts)), make([]float64, len(counts))
	for k, row := range counts {
		factors[k], shares[k], sizes[k] = make([]float64, len(row)), Shares(row), floats.Sum(row)
	}
	var total float64
	for bin := range counts[0] {
		column, distances := make([]float64, len(counts)), make([]float64, len(counts))
		for k := range counts {
			column[k] = shares[k][bin]
		}
		centre := median(column)
		for k := range counts {
			distances[k] = math.Abs(column[k] - centre)
		}
		limit := outlierZ * madToSigma * median(distances)
		weights := make([]float64, len(counts))
		for k, distance := range distances {
			weights[k] = 1
			if distance > limit+1e-12 {
				weights[k] = limit / distance
			}
		}
		mean := stat.Mean(weights, sizes)
		for k := range counts {
			factors[k][bin] = weights[k] / mean
			total += factors[k][bin] * counts[k][bin]
		}
	}
	for _, row := range factors {
		if total > 0 {
			floats.Scale(floats.Sum(sizes)/total, row)
		} else {
			// Every partition is alone in its bins, so none is the outlier.
			copy(row, slices.Repeat([]float64{1}, len(row)))
		}
	}
	return factors
}
