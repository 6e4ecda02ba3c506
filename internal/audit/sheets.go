package audit

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"dqgate/internal/result"
)

// sheet is a CSV file, heading first.
type sheet [][]string

func newSheet(heading string) sheet { return sheet{strings.Fields(heading)} }

// formulaStart finds where a spreadsheet would begin a formula: at the start of a cell, or after a
// character at which some locales begin another.
var formulaStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[;\t\r\n])([\s\p{Z}"]*[-=+@－＝＋＠])`) })

// exact is a number in full. Unlike text, it may begin with a minus sign.
type exact string

// add appends a row. Numbers are written in full, and everything else stays text in a spreadsheet.
func (s *sheet) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = cellText(cell)
	}
	*s = append(*s, row)
}

func cellText(cell any) string {
	switch v := cell.(type) {
	case *float64:
		if v == nil {
			return ""
		}
		return cellText(*v)
	case *int64:
		if v == nil {
			return ""
		}
		return cellText(*v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case int, int64, bool, exact:
		return fmt.Sprint(v)
	case time.Time:
		return v.Format(time.RFC3339)
	default:
		return formulaStart().ReplaceAllString(fmt.Sprint(v), "$1'$2")
	}
}

func (s sheet) write(w io.Writer) error { return csv.NewWriter(w).WriteAll(s) }

func valueOf(r result.Result) any {
	if _, err := strconv.ParseFloat(r.Exact, 64); err == nil {
		return exact(r.Exact)
	}
	if r.Exact != "" {
		return r.Exact
	}
	return r.Value
}

// summarySheet has a row for each result.
func summarySheet(run *result.Run) sheet {
	s := newSheet("run_id table partition verdict rule kind column metric strength status value checked baseline p_value limit message")
	for _, t := range run.Tables {
		for _, r := range t.Results {
			s.add(run.ID, t.Name, t.Partition, t.Verdict, r.ID, r.Kind, r.Column, r.Metric, r.Strength, r.Status,
				valueOf(r), r.Checked, r.Baseline, r.PValue, r.Limit, r.Message)
		}
	}
	return s
}

// metricsSheet has a row for each score and each measured value.
func metricsSheet(run *result.Run) sheet {
	s := newSheet("run_id table ts field metric value weight window method notes")
	for _, t := range run.Tables {
		add := func(field string, metric, value, weight any, method, notes string) {
			s.add(run.ID, t.Name, t.ScheduledAt, field, metric, value, weight, t.Partition, method, notes)
		}
		add("", "row_count", t.Rows, "", "exact", "")
		if t.QScore == nil {
			add("", "q_score", "", "", "", "not measured")
		} else {
			add("", "q_score", t.QScore, t.Weight, "weighted mean of fields", "")
		}
		for _, f := range t.Fields {
			add(f.Name, "q_score", f.QScore, f.Weight, "weighted mean of dimensions", "")
			for _, dimension := range result.Dimensions {
				if score, ok := f.Dimensions[dimension]; ok {
					add(f.Name, dimension, score.Value, score.Weight, "exact", "")
				} else {
					add(f.Name, dimension, "", "", "", "not measured")
				}
			}
		}
		for _, r := range t.Results {
			if r.Value != nil {
				add(r.Column, strings.TrimSpace(r.Kind+" "+r.Metric), valueOf(r), "", method(r), "rule "+r.ID)
			}
		}
	}
	for _, d := range run.Domains {
		s.add(run.ID, "", run.ScheduledAt, "", "q_score", d.QScore, "", "", "weighted mean of tables", "domain "+d.Name)
	}
	return s
}

func method(r result.Result) string {
	switch {
	case r.Sampling != nil:
		return fmt.Sprintf("%s sample of %d rows, seed %d", r.Sampling.Strategy, r.Sampling.Rows, r.Sampling.Seed)
	case r.Drift != nil && r.Drift.Approximate:
		return "approximate"
	default:
		return "exact"
	}
}

// driftSheet has a row for each drift value. The bins themselves are in the manifest.
func driftSheet(run *result.Run) sheet {
	s := newSheet("run_id table rule field measure value p_value status bins ref_alpha new_alpha ref_rows new_rows window ref_tag new_tag moved cause")
	for _, t := range run.Tables {
		for _, r := range t.Results {
			if d := r.Drift; d != nil {
				s.add(run.ID, t.Name, r.ID, r.Column, d.Measure, r.Value, r.PValue, r.Status, len(d.Bins), d.BaselineSmoothing, d.Smoothing,
					d.BaselineRows, d.Rows, d.Baseline, strings.Join(d.Partitions, " "), t.Partition, strings.Join(d.Moved, ", "), d.Cause)
			}
		}
	}
	return s
}

// leakageSheet has a row for each pair of splits that overlap, and one for a rule that found none.
func leakageSheet(run *result.Run) sheet {
	s := newSheet("run_id table partition rule column status policy split_a split_b shared message")
	for _, t := range run.Tables {
		for _, r := range t.Results {
			for _, l := range r.Leaks {
				s.add(run.ID, t.Name, t.Partition, r.ID, r.Column, r.Status, l.Policy, l.Splits[0], l.Splits[1], l.Shared, r.Message)
			}
			if r.Kind == "leakage" && len(r.Leaks) == 0 {
				s.add(run.ID, t.Name, t.Partition, r.ID, r.Column, r.Status, r.Metric, "", "", r.Value, r.Message)
			}
		}
	}
	return s
}
