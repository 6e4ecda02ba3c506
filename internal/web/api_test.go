package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

func TestARunAnswers200OnlyIfDownstreamMayGoOn(t *testing.T) {
	for _, c := range []struct {
		verdict result.Verdict
		onFail  result.OnFail
		failure string
		code    int
	}{
		{verdict: result.Passed, code: 200}, {verdict: result.Warned, code: 200},
		{verdict: result.Blocked, code: 409}, {verdict: result.Blocked, onFail: result.OnFailSkip, code: 409},
		{verdict: result.Errored, code: 503}, {verdict: result.Passed, failure: "not recorded", code: 503},
	} {
		s := newServer(t, &fakeGate{run: func(context.Context, Request) (*result.Run, error) {
			return &result.Run{ID: "r1", Error: c.failure, Tables: []result.Table{{Verdict: c.verdict, OnFail: c.onFail}}}, nil
		}}, "")
		expect(t, ask(s, "POST /api/v1/runs?node=n", ""), c.code, `"run_id": "r1"`)
	}
}

func TestRunRequests(t *testing.T) {
	var got []Request
	s := newServer(t, &fakeGate{run: func(ctx context.Context, r Request) (*result.Run, error) {
		got = append(got, r)
		return passing(ctx, r)
	}}, "")
	asJSON := []string{"Content-Type", "application/json; charset=utf-8"}
	for body, complaint := range map[string]string{
		"":                       "node or the table",
		"node=n&partiton=x":      "unknown parameter",
		"node=n&source=duckdb:x": "unknown parameter",
		"node=n&node=m":          "more than once",
		"node=n&at=":             "at is empty",
		"node=&table=t":          "node is empty",
		"node=n&table=":          "table is empty",
		"node=n&trigger=cron":    "unknown trigger",
		`{"node":"n"}`:           "Content-Type",
	} {
		expect(t, ask(s, "POST /api/v1/runs", body), http.StatusBadRequest, complaint)
	}
	for _, body := range []string{`{"node":"n","sql":"x"}`, `{"node":"n","at":null}`, `{"node":["n"]}`, `{"node":"n"} x`} {
		expect(t, ask(s, "POST /api/v1/runs", body, asJSON...), http.StatusBadRequest)
	}
	expect(t, ask(s, "GET /api/v1/runs?node=n", ""), http.StatusMethodNotAllowed, "POST")
	expect(t, ask(s, "POST /api/v1/runs", "node="+strings.Repeat("n", maxRequestBytes)), http.StatusRequestEntityTooLarge)

	expect(t, ask(s, "POST /api/v1/runs?node=n&at=20270103020000", ""), http.StatusOK)
	expect(t, ask(s, "POST /api/v1/runs", "node=n&at=20270103020000"), http.StatusOK)
	expect(t, ask(s, "POST /api/v1/runs?at=20270103020000", `{"node":"n"}`, asJSON...), http.StatusOK)
	want := Request{Node: "n", At: "20270103020000", Trigger: result.Scheduled}
	if len(got) != 3 || got[0] != want || got[1] != want || got[2] != want {
		t.Errorf("the gate got %+v", got)
	}
	expect(t, ask(s, "GET /metrics", ""), http.StatusOK, `dqgate_server_runs_total{verdict="passed"} 3`)
}

func TestStatusFollowsApprovalAndRewriting(t *testing.T) {
	s := newServer(t, &fakeGate{}, "")
	status := "GET /api/v1/status?table=orders&partition=" + url.QueryEscape(label(1))
	expect(t, ask(s, status, ""), http.StatusServiceUnavailable, `"unchecked"`, `"may_run": false`)

	run := sampleRun("orders", 1, true)
	must(0, s.Store.Record(t.Context(), run, nil, nil))
	expect(t, ask(s, status, ""), http.StatusConflict, `"blocked"`, run.ID)
	expect(t, ask(s, "GET /metrics", ""), http.StatusOK, `dqgate_table_held{table="orders"} 1`, "dqgate_held_partitions 1\n", "dqgate_table_q_score{")

	form := url.Values{"table": {"orders"}, "partition": {label(1)}, "by": {"oncall"}, "reason": {"known"}, "outcome": {"another"}}
	expect(t, ask(s, "POST /approve", form.Encode()), http.StatusBadRequest, "another outcome")
	form.Set("outcome", run.Tables[0].Outcome())
	expect(t, ask(s, "POST /approve", form.Encode()), http.StatusSeeOther)
	expect(t, ask(s, status, ""), http.StatusOK, `"approved"`, `"may_run": true`, `"known"`)

	must(0, s.Store.BeginRewrite(t.Context(), "orders", label(1), day(1)))
	must(0, s.Store.BeginRewrite(t.Context(), "orders", label(2), day(2)))
	expect(t, ask(s, status, ""), http.StatusServiceUnavailable, `"rewriting"`)
	for _, path := range []string{"/", tableLink("orders"), "/runs/" + run.ID} {
		expect(t, ask(s, "GET "+path, ""), http.StatusOK, "rewrit")
	}
}

func TestAMistypedYearDoesNotStandForItsTable(t *testing.T) {
	s := newServer(t, &fakeGate{}, "")
	const year = 365
	must(0, s.Store.Record(t.Context(), sampleRun("orders", 900*year, false), nil, nil))
	expect(t, ask(s, "GET /metrics", ""), http.StatusOK, `dqgate_table_held{table="orders"} 0`)
	must(0, s.Store.Record(t.Context(), sampleRun("orders", -5*year, true), nil, nil))
	expect(t, ask(s, "GET /metrics", ""), http.StatusOK, `dqgate_table_held{table="orders"} 1`)
	if strings.Contains(ask(s, "GET /", "").Body.String(), label(900*year)) {
		t.Error("the overview shows the partition")
	}
}

func TestHistoryIsPaged(t *testing.T) {
	s := busyServer(t)
	var days []string
	for next := "/api/v1/history?table=shop.users&limit=4&since=2026-11-03&until=2026-11-12"; next != ""; {
		var page struct {
			Checks []history.Check
			Next   string
		}
		must(0, json.Unmarshal(ask(s, "GET "+next, "").Body.Bytes(), &page))
		for _, check := range page.Checks {
			days = append(days, check.Period.Format("2"))
		}
		next = page.Next
	}
	if got := strings.Join(days, " "); got != "11 10 9 8 7 6 5 4 3 2" {
		t.Errorf("got the days %s", got)
	}
	id := sampleRun(chinese, lastDay, true).ID
	expect(t, ask(s, "GET /api/v1/runs/"+id[:8], ""), http.StatusOK, id, "主键唯一")
	expect(t, ask(s, "GET /runs/"+id+"/report.html", ""), http.StatusOK, "Data quality report", "主键唯一")
	expect(t, ask(s, "GET /api/v1/history?node=none", ""), http.StatusOK, `"checks": []`)
	expect(t, ask(s, "GET /api/v1/runs/zz", ""), http.StatusNotFound, `"error"`)
	for _, query := range []string{"status=red", "since=soon", "limit=0", "limit=1001", "tabel=x"} {
		expect(t, ask(s, "GET /api/v1/history?"+query, ""), http.StatusBadRequest)
		expect(t, ask(s, "GET /runs?"+query, ""), http.StatusBadRequest, "<form")
	}
}

func TestABrokenProjectOrHistoryIsShown(t *testing.T) {
	s := newServer(t, &fakeGate{problem: errors.New("orders.yml:3:1: unknown key")}, "")
	expect(t, ask(s, "GET /runs", ""), http.StatusOK, "orders.yml:3:1")
	expect(t, ask(s, "GET /api/v1/status?table=t", ""), http.StatusInternalServerError, "orders.yml:3:1")
	expect(t, ask(s, "GET /metrics", ""), http.StatusOK, "dqgate_project_valid 0\n")
	must(0, s.Store.Close())
	expect(t, ask(s, "GET /healthz", ""), http.StatusServiceUnavailable)
	expect(t, ask(s, "GET /metrics", ""), http.StatusInternalServerError)
}

func TestOpenAPIDescribesWhatIsServed(t *testing.T) {
	s := newServer(t, &fakeGate{run: passing}, "")
	run := sampleRun("orders", 1, false)
	must(0, s.Store.Record(t.Context(), run, nil, nil))
	var spec struct {
		Paths map[string]map[string]struct {
			Parameters []struct{ Name, In string }
		}
		Components struct {
			Schemas map[string]struct {
				Required   []string
				Properties map[string]any
			}
		}
	}
	must(0, yaml.Unmarshal(ask(s, "GET /api/openapi.yaml", "").Body.Bytes(), &spec))
	schemas := spec.Components.Schemas
	for path, operations := range spec.Paths {
		for method, operation := range operations {
			query := url.Values{}
			for _, p := range operation.Parameters {
				query.Set(p.Name, "1")
			}
			for name := range schemas["RunRequest"].Properties {
				if method == "post" {
					query.Set(name, "1")
				}
			}
			w := ask(s, strings.ToUpper(method)+" "+strings.Replace(path, "{id}", run.ID, 1)+"?"+query.Encode(), "")
			if w.Code == http.StatusNotFound || w.Code == http.StatusMethodNotAllowed || strings.Contains(w.Body.String(), "unknown parameter") {
				t.Errorf("%s %s: %d %s", method, path, w.Code, w.Body)
			}
		}
	}
	for path, names := range map[string][]string{
		"/api/v1/runs/" + run.ID: {"Run", "Table", "Result"}, "/api/v1/history": {"Check"},
		"/api/v1/status?table=orders&partition=" + label(1): {"PartitionStatus"},
	} {
		for _, name := range names {
			if len(schemas[name].Required) == 0 {
				t.Errorf("the schema %s is missing", name)
			}
			for _, field := range schemas[name].Required {
				expect(t, ask(s, "GET "+path, ""), http.StatusOK, `"`+field+`":`)
			}
		}
	}
}

func TestATableShowsItsOwnSubscriptions(t *testing.T) {
	s := newServer(t, &fakeGate{tables: []Table{{Name: "shop.users"}, {Name: chinese}}}, "")
	expect(t, ask(s, "GET "+tableLink("shop.users"), ""), http.StatusOK, "值班群", "shop-team")
	if page := ask(s, "GET "+tableLink(chinese), "").Body.String(); !strings.Contains(page, "值班群") || strings.Contains(page, "shop-team") {
		t.Errorf("got %s", page)
	}
}
