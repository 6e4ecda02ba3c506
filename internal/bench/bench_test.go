package main

import (
	"maps"
	"strings"
	"testing"
)

func TestAgreement(t *testing.T) {
	ours := findings{"missing": {new(false), new(5_000_000.0)}, "avg": {new(true), new(0.3)}, "quantile": {Passed: new(true)}}
	with := func(name string, f finding) findings {
		theirs := maps.Clone(ours)
		theirs[name] = f
		return theirs
	}
	for name, c := range map[string]struct {
		theirs  findings
		partial bool
		want    string
	}{
		"the same":           {theirs: ours},
		"float noise":        {theirs: with("avg", finding{Value: new(0.30000000000000004)})},
		"a verdict alone":    {theirs: with("missing", finding{Passed: new(false)})},
		"some, when partial": {theirs: findings{"avg": ours["avg"]}, partial: true},
		"one row more":       {theirs: with("missing", finding{new(false), new(5_000_001.0)}), want: "missing: dqgate found"},
		"another verdict":    {theirs: with("quantile", finding{Passed: new(false)}), want: "quantile: passed is true"},
		"nothing to compare": {theirs: with("quantile", finding{Value: new(1.0)}), want: "quantile: only one side"},
		"a check left out":   {theirs: findings{"avg": ours["avg"]}, want: "missing: only one side"},
		"a check too many":   {theirs: with("extra", ours["avg"]), partial: true, want: "extra: only one side"},
		"none, when partial": {partial: true, want: "no check"},
	} {
		err := ours.agree(c.theirs, c.partial)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestReportComparesMedians(t *testing.T) {
	got := report([]race{{workload: "large", engine: duckDB, rows: 10, checks: 34, failed: 2, lanes: []lane{
		{"dqgate", []float64{9, 1, 2}, 50e6}, {"soda", []float64{7, 6, 8}, 300e6},
	}}}, 3)
	want := "| large | duckdb | 10 | 2 of 34 | dqgate | 2.000 | 1.000–9.000 | 1.00 | 50 |\n" +
		"| | | | | soda | 7.000 | 6.000–8.000 | 3.50 | 300 |\n"
	if !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant it to hold\n%s", got, want)
	}
}
