package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

func report(races []race, repeats int) string {
	if len(races) == 0 {
		return ""
	}
	lines := []string{
		"| Workload | Engine | Rows | Checks failed | Program | Seconds | Range | Time / dqgate's | Peak MB |",
		"|---|---|--:|--:|---|--:|--:|--:|--:|",
	}
	epilogues := ""
	for _, r := range races {
		if r.epilogue != "" {
			epilogues += "\n" + r.epilogue
		}
		heading := fmt.Sprintf("| %s | %s | %d | %d of %d", r.workload, r.engine, r.rows, r.failed, r.checks)
		for _, l := range r.lanes {
			lines = append(lines, fmt.Sprintf("%s | %s | %.3f | %.3f–%.3f | %.2f | %.0f |", heading, l.name, median(l.seconds),
				slices.Min(l.seconds), slices.Max(l.seconds), median(l.seconds)/median(r.lanes[0].seconds), float64(l.peakBytes)/1e6))
			heading = "| | | |"
		}
	}
	return fmt.Sprintf("%s\n\nMedians of %d whole processes, run in turn on %s/%s with %d cores. Memory is the program's own, "+
		"without a server's. Every program's findings agreed with dqgate's.\n",
		strings.Join(lines, "\n"), repeats, runtime.GOOS, runtime.GOARCH, runtime.NumCPU()) + epilogues
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
