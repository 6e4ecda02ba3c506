package result

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Outcome is a digest of which rules are in trouble and with what values. An approval holds, and an
// alert is not repeated, while it stays the same.
func (t *Table) Outcome() string {
	var lines []string
	for _, r := range t.Results {
		if !r.Status.Troubled() {
			continue
		}
		line := fmt.Sprintf("%q %q %q %s %s %s %s", r.ID, r.Column, r.Metric, r.Strength, r.Status, stableDigits(r.Value), r.Exact)
		for _, g := range r.Groups {
			if g.Status.Troubled() {
				line += fmt.Sprintf(" %q %s %s", g.Key, g.Status, stableDigits(g.Value))
			}
		}
		lines = append(lines, line)
	}
	if t.Verdict == NodeFailed {
		lines = append(lines, string(NodeFailed))
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return fmt.Sprintf("%x", sum[:12])
}

// stableDigits drops the last digits of a fraction, which differ between identical runs of a float sum.
func stableDigits(v *float64) string {
	switch {
	case v == nil:
		return "null"
	case *v == float64(int64(*v)):
		return strconv.FormatInt(int64(*v), 10)
	default:
		return strconv.FormatFloat(*v, 'g', 10, 64)
	}
}
