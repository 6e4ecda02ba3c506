package web

import (
	"context"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/web/chart"
)

const chartedPartitions = 90

type rulePage struct {
	Table string
	Rule  history.RuleKey
	// Values are newest first.
	Values   []history.Value
	Shown    history.Value
	Evidence resultView
	Link     string
	// Chart has the judged value. Observed has the metric itself, where the rule judges its change.
	Chart, Observed    template.HTML
	Band, Warns, Fails bool
}

func (s *Server) rulePage(w http.ResponseWriter, r *http.Request) error {
	v := rulePage{Table: r.FormValue("table"), Rule: history.RuleKey{ID: r.FormValue("id"), Column: r.FormValue("column"), Metric: r.FormValue("metric")}}
	if err := s.readRule(r.Context(), &v, r.FormValue("partition")); err != nil {
		return err
	}
	v.Link = ruleLink(v.Table, v.Rule)
	v.draw()
	slices.Reverse(v.Values)
	p := s.page(v.Rule.ID+" in "+v.Table, "")
	p.Data = v
	return render(w, http.StatusOK, "rule", p)
}

// readRule reads the newest values, or those that end at the chosen partition if it is older than they are.
func (s *Server) readRule(ctx context.Context, v *rulePage, partition string) error {
	state, err := s.Store.Latest(ctx, v.Table, partition)
	if err != nil {
		return err
	}
	v.Values, err = s.Store.Values(ctx, v.Table, v.Rule, time.Time{}, chartedPartitions)
	if err == nil && state != nil && (len(v.Values) == 0 || state.Table.Period.Before(v.Values[0].Period)) {
		v.Values, err = s.Store.Values(ctx, v.Table, v.Rule, state.Table.Period, chartedPartitions)
	}
	if err != nil {
		return err
	}
	if len(v.Values) == 0 {
		return missing("no full run of this table has a result of this rule")
	}
	if i := slices.IndexFunc(v.Values, func(value history.Value) bool { return value.Partition == partition }); i >= 0 {
		v.Shown = v.Values[i]
	} else {
		v.Shown = v.Values[len(v.Values)-1]
		if state, err = s.Store.Latest(ctx, v.Table, v.Shown.Partition); err != nil {
			return err
		}
	}
	v.Evidence = resultView{Result: v.Shown.Result, Open: true}
	for _, r := range state.Table.Results {
		if history.KeyOf(r) == v.Rule {
			v.Evidence.Result = r // Only this has the distributions.
		}
	}
	return nil
}

func (v *rulePage) draw() {
	judged := chart.Series{Title: v.Rule.ID + " by partition", Height: 240}
	observed := chart.Series{Title: v.Rule.Metric + " by partition", Height: 150}
	for _, value := range v.Values {
		r := value.Result
		point := chart.Point{
			Label: axisLabel(value.Partition), Tip: value.Partition + ": " + string(r.Status) + ", " + report.Value(r),
			Link: v.Link + url.QueryEscape(value.Partition), Status: r.Status, Selected: value.Partition == v.Shown.Partition,
			Value: r.Value, Expected: r.Expected, Warn: r.WarnOutside, Fail: r.FailOutside,
		}
		judged.Points = append(judged.Points, point)
		if r.Value != nil {
			judged.Unit = r.Unit
		}
		v.Band, v.Warns, v.Fails = v.Band || r.Expected != nil, v.Warns || r.WarnOutside != nil, v.Fails || r.FailOutside != nil
		point.Value, point.Expected, point.Warn, point.Fail = r.Observed, nil, nil, nil
		if r.Observed != nil {
			point.Expected, point.Tip = r.Baseline, value.Partition+": "+report.Number(*r.Observed)
		}
		observed.Points = append(observed.Points, point)
	}
	if judged.Unit == result.Rows && !v.Band {
		judged.Cover = []float64{0, 4} // Rows come in whole numbers.
	}
	judged.Shaded = v.Band
	v.Chart, v.Observed = judged.SVG(), observed.SVG()
}
