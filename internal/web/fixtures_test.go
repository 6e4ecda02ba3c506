package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

const (
	// markup breaks out of text, attributes and SVG titles, wherever it is not escaped.
	markup  = `"'></title><img id=injected src=x><b>`
	chinese = "数仓.订单明细"
	lastDay = 45
)

// fakeGate has a fixed project, and answers each run as a test tells it to.
type fakeGate struct {
	tables  []Table
	problem error
	run     func(context.Context, Request) (*result.Run, error)
	deliver func()
	store   *history.Store
	orders  *rule.Table
}

func (g *fakeGate) Project() (Project, error) {
	subscriptions := []alert.Subscription{{To: []string{"值班群"}}, {Tables: []string{"shop.*"}, When: []string{"warn"}, To: []string{"shop-team"}}}
	return Project{Tables: g.tables, Subscriptions: subscriptions}, g.problem
}

func (g *fakeGate) Preview(_ context.Context, r Request) (Preview, error) {
	return Preview{Partition: cmp.Or(r.Partition, label(lastDay)), ScheduledAt: day(lastDay + 1)}, g.problem
}

func (g *fakeGate) Peek(context.Context, Request) (gate.Peek, error) {
	samples := &result.Samples{Columns: []string{markup, "b"}, Rows: [][]*string{{new(markup), nil}}}
	return gate.Peek{SQL: markup, Rows: 1200, Samples: samples, Hidden: []string{markup}}, nil
}

// Status asks the real gate about the first day of orders.
func (g *fakeGate) Status(ctx context.Context, r Request) (report.Standing, error) {
	if g.problem != nil {
		return report.Standing{}, g.problem
	}
	return (&gate.Gate{History: g.store}).StatusAt(ctx, g.orders, day(1))
}

func (g *fakeGate) Run(ctx context.Context, r Request) (*result.Run, error)  { return g.run(ctx, r) }
func (g *fakeGate) Test(ctx context.Context, r Request) (*result.Run, error) { return g.run(ctx, r) }

func (g *fakeGate) DeliverAlerts(context.Context) error {
	if g.deliver != nil {
		g.deliver()
	}
	return nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newServer(t *testing.T, gate *fakeGate, token string) *Server {
	store := must(history.Open(t.Context(), filepath.Join(t.TempDir(), "history.db")))
	t.Cleanup(func() { must(0, store.Close()) })
	rules := filepath.Join(t.TempDir(), "orders.yml")
	must(0, os.WriteFile(rules, []byte("name: orders\ntable: orders.csv\npartition: ds=$[yyyy-mm-dd]\nrules: [{kind: unique, col: id}]\n"), 0o666))
	gate.store, gate.orders = store, must(config.Load(config.Options{Files: []string{rules}})).Tables[0]
	return New(Options{Store: store, Gate: gate, Token: token, MaxRuns: 2, Log: slog.New(slog.DiscardHandler)})
}

// ask sends a request such as "GET /runs", with pairs of header names and values.
func ask(s *Server, line, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost:8410"+path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func expect(t *testing.T, w *httptest.ResponseRecorder, code int, texts ...string) {
	t.Helper()
	if w.Code != code {
		t.Errorf("got %d %s, want %d: %.300s", w.Code, http.StatusText(w.Code), code, w.Body)
	}
	for _, text := range texts {
		if !strings.Contains(w.Body.String(), text) {
			t.Errorf("%q is missing from: %.300s", text, w.Body)
		}
	}
}

func drain(response *http.Response) int {
	must(io.Copy(io.Discard, response.Body))
	must(0, response.Body.Close())
	return response.StatusCode
}

func day(n int) time.Time { return time.Date(2026, 11, n, 0, 0, 0, 0, time.UTC) }

func label(n int) string { return "ds=" + day(n).Format(time.DateOnly) }

func above(limit float64) *result.Band { return &result.Band{High: &limit} }

func around(center, half float64) *result.Band {
	return &result.Band{Low: new(center - half), High: new(center + half)}
}

// sampleRun checks one day of a table with a rule of each shape. In an incident, rows are lost and keys repeat.
func sampleRun(table string, n int, incident bool) *result.Run {
	noise := rand.New(rand.NewPCG(uint64(n), uint64(len(table))))
	expected := 52000 + 6000*math.Sin(float64(n)*2*math.Pi/7)
	rows := math.Round(expected * (1 + noise.NormFloat64()/60))
	repeats, psi, shift, status := 0.0, noise.Float64()/40, 0.002, result.Pass
	if incident {
		rows, repeats, psi, shift, status = math.Round(rows*0.62), 312, 0.41, 0.17, result.Fail
	}
	nulls, nullStatus := math.Round(noise.Float64()*400), result.Pass
	if n%11 == 0 {
		nulls, nullStatus = 800, result.Warn
	}
	t := result.Table{
		Name: table, Source: "warehouse", Partition: label(n), Period: day(n), Rows: new(int64(rows)), Domain: "交易", Weight: 1,
		Queries: 1, Seconds: 0.21, Statements: []result.Statement{{SQL: "SELECT count(*)\nFROM " + table, Seconds: 0.2, Rows: 1}},
		Fields: []result.Field{
			{Name: "email", Weight: 1, Dimensions: map[result.Dimension]result.Score{result.Completeness: {Value: 1 - nulls/rows, Weight: 1}}},
			{Name: "订单号", Weight: 1, Dimensions: map[result.Dimension]result.Score{result.Consistency: {Value: 1 - repeats/rows, Weight: 1}}},
		},
		Results: []result.Result{
			{ID: "email", Kind: "not_null", Column: "email", Strength: result.Strong, Status: nullStatus, Value: &nulls, Unit: result.Rows,
				WarnOutside: above(rows / 100), FailOutside: above(rows / 20), Limit: "warn above 1%, fail above 5%", Message: fmt.Sprint(nulls, " rows are NULL")},
			{ID: "主键唯一", Kind: "primary_key", Column: "订单号", Strength: result.Strong, Status: status, Value: &repeats, Unit: result.Rows,
				Checked: new(int64(rows)), FailOutside: above(0), Limit: "fail above 0", Message: fmt.Sprint(repeats, " rows repeat a key"),
				Hint: "Was the load run twice?", SQL: "SELECT *\nFROM " + table + "\nQUALIFY count(*) OVER (PARTITION BY \"订单号\") > 1"},
			{ID: "volume", Kind: "volatility", Metric: "row_count", Strength: result.Strong, Status: status, Unit: result.Fraction,
				Value: new(rows/expected - 1), Observed: &rows, Baseline: new(math.Round(expected)), WarnOutside: around(0, 0.05), FailOutside: around(0, 0.1),
				Limit: "warn past 5%, fail past 10%", Message: fmt.Sprintf("row_count changed by %.1f%% against 7d", 100*(rows/expected-1))},
			{ID: "revenue", Kind: "dynamic", Metric: "sum(金额)", Strength: result.Weak, Status: status, Value: new(rows * 80),
				Expected: new(expected * 80), FailOutside: around(expected*80, 300000), Limit: "the forecast band", Message: fmt.Sprintf("sum(金额) is %.0f", rows*80)},
			{ID: "mix", Kind: "drift", Column: "城市", Metric: "psi", Strength: result.Weak, Status: status, Value: &psi, PValue: new(0.001),
				WarnOutside: above(0.1), FailOutside: above(0.25), Limit: "warn above 0.1, fail above 0.25", Message: fmt.Sprintf("psi is %.3f", psi),
				Drift: &result.Drift{Baseline: "last_7d", Partitions: []string{label(n - 1)}, BaselineRows: 364000,
					Bins:          []result.Bin{{Label: "上海", P: 0.4, Q: 0.4 - shift}, {Label: "北京", P: 0.35, Q: 0.35}, {Label: "深圳", P: 0.25, Q: 0.25 + shift}},
					BaselineCurve: [][3]float64{{0, 20, 30}, {20, 50, 50}, {50, 100, 20}}, Curve: [][3]float64{{0, 20, 10}, {20, 50, 40}, {50, 120, 50}}}},
		},
	}
	t.Decide()
	t.Rescore()
	run := &result.Run{
		ID: fmt.Sprintf("%016x", noise.Uint64()), Node: "load_orders", Trigger: result.Scheduled, ScheduledAt: day(n + 1), StartedAt: day(n + 1).Add(time.Minute),
		Seconds: 0.25, Command: &result.Command{Program: "dbt", Seconds: 41}, Tables: []result.Table{t},
	}
	run.Decide()
	return run
}

// markupRun has markup in every text that a page can show.
func markupRun() *result.Run {
	run := sampleRun(markup, lastDay-1, true)
	run.Node, run.SchedulerRunID, run.Command.Program, run.Notes = markup, markup, markup, []string{markup}
	t := &run.Tables[0]
	t.Partition, t.Domain, t.Source, t.LastGood, t.Fields[0].Name = markup, markup, markup, markup, markup
	t.Exports = []result.Export{{Kind: "quarantine", Path: markup}}
	for i := range t.Results {
		r := &t.Results[i]
		r.ID, r.Column, r.Metric = markup+r.Kind, markup, markup
		r.Message, r.Hint, r.Limit, r.Description, r.SQL = markup, markup, markup, markup, markup
	}
	r := &t.Results[4]
	r.Drift.Bins[0].Label, r.Drift.Cause, r.Drift.Partitions = markup, markup, []string{markup}
	r.Groups = []result.Group{{Key: markup, Status: result.Fail, Message: markup}}
	r.Leaks = []result.Leak{{Policy: markup, Splits: [2]string{markup, markup}}}
	r.Samples = &result.Samples{Columns: []string{markup, "b"}, Rows: [][]*string{{new(markup), nil}}}
	r.Sampling = &result.Sampling{Strategy: markup, Interval: around(0.4, 0.1), Confidence: 0.95, Effect: new(0.1)}
	return run
}

// busyServer has weeks of two tables, of which the Chinese one is blocked, and a table of markup.
func busyServer(t *testing.T) *Server {
	gate := &fakeGate{run: func(_ context.Context, r Request) (*result.Run, error) {
		if r.Table == markup {
			return markupRun(), nil
		}
		run := sampleRun(r.Table, lastDay, true)
		for n := lastDay - 1; n > lastDay-r.Last; n-- {
			run.Tables = append(sampleRun(r.Table, n, false).Tables, run.Tables...)
		}
		return run, nil
	}}
	for _, name := range []string{chinese, "shop.users", "shop.refunds", markup} {
		gate.tables = append(gate.tables, Table{
			Name: name, Source: "warehouse", File: "rules/orders.yml", Partition: "ds=$[yyyy-mm-dd-1]", Nodes: []string{"load_orders"}, Rules: 5,
		})
	}
	s := newServer(t, gate, "")
	for n := 1; n <= lastDay; n++ {
		must(0, s.Store.Record(t.Context(), sampleRun(chinese, n, n == lastDay), nil, nil))
		must(0, s.Store.Record(t.Context(), sampleRun("shop.users", n, n == 30), nil, nil))
	}
	must(s.Store.Approve(t.Context(), "shop.users", label(30), result.Approval{By: "值班", Reason: "大促次日"}))
	must(0, s.Store.Record(t.Context(), markupRun(), nil, []history.Alert{{Channel: markup}}))
	return s
}
