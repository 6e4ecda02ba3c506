package suggest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dqgate/internal/gate"
	"dqgate/internal/result"
)

// The table has 300 rows on each of 45 days. January has three incidents, and February a fault on each of five days.
func orders(e engine) string {
	on := func(day int) string { return fmt.Sprintf("n >= %d AND n < %d", day*300, day*300+300) }
	return e.table("orders", 45*300,
		"CASE WHEN n IN (3001, 3002, 3003, 3004) OR "+on(36)+" THEN n - n % 10 ELSE n END AS order_id",
		e.date("n / 300")+" AS ds",
		"CASE WHEN n < 31 * 300 THEN 1 ELSE 2 END AS month",
		"CASE WHEN n < 31 * 300 THEN 'Jan' ELSE 'Feb' END AS month_label",
		"CASE WHEN "+on(15)+" OR "+on(38)+" THEN 'PAID' WHEN n % 3 = 0 THEN 'paid' WHEN n % 3 = 1 THEN 'no' ELSE 'it''s' END AS status",
		"CASE WHEN n % 2 = 0 THEN 'ann' ELSE 'bob' END AS approved_by",
		"CASE WHEN n % 2 = 0 THEN 'ann@example.com' ELSE 'bob@example.com' END AS reply",
		"CASE WHEN n % 100 <> 0 AND NOT ("+on(20)+" AND n % 2 = 0) AND NOT ("+on(40)+") THEN 'x' END AS note",
		"(1 + n * 7 % 90) * CASE WHEN "+on(42)+" THEN 100 ELSE 1 END AS amount",
		"CASE WHEN "+on(44)+" THEN 1 ELSE 1 + n % 40 END AS weight",
		"n * 3 AS odometer",
		e.time("n * 288")+" AS created_at")
}

func TestRulesAreQuietOnNormalDaysAndCatchFaults(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e engine, dsn string) {
		exec(t, dsn, orders(e))
		s, text := suggestFor(t, Options{Source: dsn, At: "2026-02-01"}, "orders")
		wantText(t, text, true,
			"partition: ds=$[yyyy-mm-dd-1]\n", "sensitive: [reply]",
			"{id: key, kind: primary_key, col: order_id}",
			`col: status, values: ["it's", "no", paid]}`,
			"col: note, warn: 2%, fail: 5%}",
			`col: amount, rule: "[0, 200]"`, `col: odometer, rule: ">= 0"`,
			"col: reply, format: email}", `"month" = $[mm-1]`,
			"col: created_at, max_lag: 25h", "kind: dynamic, metric: row_count}")
		wantText(t, text, false, "PAID", "ann", "bob", "[Jan", "strength: strong}")

		var incidents []string
		for _, incident := range s.Incidents {
			incidents = append(incidents, incident.Partition+" "+incident.Rule)
		}
		if want := []string{"ds=2026-01-11 key", "ds=2026-01-16 status_values", "ds=2026-01-21 note_filled"}; !slices.Equal(incidents, want) || s.Notes != nil {
			t.Errorf("incidents are %v, want %v; notes are %v", incidents, want, s.Notes)
		}
		faults := map[string]result.Verdict{"06": result.Blocked, "08": result.Blocked, "10": result.Blocked, "12": result.Blocked, "14": result.Warned}
		for _, table := range replay(t, gate.Request{At: "2026-02-15", Last: 14}) {
			want, planted := faults[strings.TrimPrefix(table.Partition, "ds=2026-02-")]
			if !planted {
				want = result.Passed
			}
			if table.Verdict != want {
				t.Errorf("%s %s, want %s", table.Partition, table.Verdict, want)
			}
		}
	})
}

func TestFindsThePartition(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e engine, dsn string) {
		text := func(x string) string { return "CAST(" + x + " AS TEXT)" }
		whole := func(x string) string { return "CAST(floor(" + x + ") AS INTEGER)" }
		for i, c := range []struct {
			rows       int
			columns    string
			want, last string
		}{
			{300, e.time("n * 2880") + " AS seen_at", "seen_at=$[yyyy-mm-dd-1]", "seen_at=2026-01-10"},
			{300, text(e.date("n / 30")) + " AS sold_on", "sold_on=$[yyyy-mm-dd-1]", "sold_on=2026-01-10"},
			{300, "20260101 + " + whole("n / 30") + " AS ds", "ds=$[yyyymmdd-1]", "ds=20260110"},
			{300, text("202501 + "+whole("n / 30")) + " AS pt", "pt=$[add_months(yyyymm,-1)]", "pt=202510"},
			{1200, e.time("floor(n / 20) * 3600") + " AS slot", "slot=$[yyyy-mm-dd hh24-1/24]", "slot=2026-01-03 11"},
			{
				1200, text("20260101 + "+whole("n / 480")) + " AS dt, lpad(" + text(whole("n / 20")+" % 24") + ", 2, '0') AS hh",
				"dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]", "dt=20260103/hh=11",
			},
			{300, "2026 AS year, 3 AS month, 1 + " + whole("n / 30") + " AS day", "year=$[yyyy-1]/month=$[mm-1]/day=$[dd-1]", "year=2026/month=03/day=10"},
			{300, "CASE n % 3 WHEN 0 THEN 20260131 WHEN 1 THEN 20260228 ELSE 20260331 END AS ds", "ds=$[yyyymmld-1m]", "ds=20260331"},
			{300, e.date("CASE n % 3 WHEN 0 THEN 0 WHEN 1 THEN 31 ELSE 59 END") + " AS billed", "billed=$[add_months(yyyy-mm,-1)]", "billed=2026-03"},
			// The newest day is half loaded; a stray row lies long after the others; a sentinel lies in the future.
			{305, e.date("n / 30") + " AS ds", "ds=$[yyyy-mm-dd-1]", "ds=2026-01-10"},
			{302, e.date("CASE n WHEN 300 THEN 200 WHEN 301 THEN 30000 ELSE n / 30 END") + " AS ds", "ds=$[yyyy-mm-dd-1]", "ds=2026-01-10"},
			// A date that few rows share is an attribute.
			{300, e.date("n / 2") + " AS joined", "", ""},
		} {
			name := fmt.Sprint("t", i)
			exec(t, dsn, e.table(name, c.rows, "n AS id", c.columns))
			s, _ := suggestFor(t, Options{Source: dsn, At: "2027-01-01"}, name)
			if s.Partition != c.want || c.want != "" && s.Last != c.last || len(s.Incidents) > 0 {
				t.Errorf("%s: %q up to %s with %v, want %q up to %s", c.columns, s.Partition, s.Last, s.Incidents, c.want, c.last)
			}
		}
	})
}

func TestWeekendsMayBeEmptyAndKeysComposite(t *testing.T) {
	t.Chdir(t.TempDir())
	dsn := duck.open(t)
	exec(t, dsn, duck.table("lines", 3000, "n // 3 AS order_id", "hash(n) % 500 AS part_id", "n % 3 AS line_no", duck.date("n / 90")+" AS ds"),
		"DELETE FROM lines WHERE isodow(ds) > 5 OR ds = '2026-01-14'")
	s, text := suggestFor(t, Options{Source: dsn, At: "2026-01-31"}, "lines")
	wantText(t, text, true, "allow_empty: [sat, sun]", "cols: [[order_id, line_no]]")
	if len(s.Incidents) != 1 || s.Incidents[0].Partition != "ds=2026-01-14" {
		t.Errorf("incidents are %v, want only the empty Wednesday", s.Incidents)
	}
}

func TestOddNamesAndValuesSurvive(t *testing.T) {
	values := []string{"007", "no", "null", "~", "1e3", "a, b", "a: b", "#x", "[", " pad ", `a\b`, `say "hi"`, "two\nlines", "$[yyyy]", "金额，元", "*", ""}
	onEachEngine(t, func(t *testing.T, e engine, dsn string) {
		choice := fmt.Sprintf("CASE n %% %d", len(values))
		for i, value := range values {
			if e.name == "clickhouse" {
				value = strings.ReplaceAll(value, `\`, `\\`)
			}
			choice += fmt.Sprintf(" WHEN %d THEN '%s'", i, value)
		}
		exec(t, dsn, e.table(`"Odd: #1"`, 1000, `n AS "Order ID"`, choice+` END AS "a""b, c"`, `n % 7 AS "金额"`, `n % 5 AS "null"`, `n % 9 AS "x*"`))
		names := must(must(Open(Options{Source: dsn})).Tables(t.Context()))
		if !slices.Equal(names, []string{`"Odd: #1"`}) {
			t.Fatalf("the tables are %q", names)
		}
		s, text := suggestFor(t, Options{Source: dsn}, names[0])
		wantText(t, text, true, "kind: enum", `col: "Order ID"}`, "col: 金额")
		table := replay(t, gate.Request{})[0]
		enum := table.Results[slices.IndexFunc(table.Results, func(r result.Result) bool { return r.Kind == "enum" })]
		if table.Verdict != result.Passed || *enum.Value != 0 || s.Notes != nil {
			t.Errorf("%s, with %q and %v\n%s", table.Verdict, enum.Message, s.Notes, text)
		}
	})
}

func TestWideTablesAreBounded(t *testing.T) {
	t.Chdir(t.TempDir())
	dsn, columns := duck.open(t), []string{}
	for i := range mostColumns + 5 {
		columns = append(columns, fmt.Sprintf("n %% 50 AS f%d", i))
	}
	exec(t, dsn, duck.table("wide", 200, columns...))
	s, text := suggestFor(t, Options{Source: dsn}, "wide")
	if strings.Count(text, "f99") != 2 || strings.Count(text, "f104") != 1 || s.Rules != 4 || len(s.Notes) != 1 {
		t.Errorf("want a range on the first columns only, and a note: %v\n%s", s.Notes, text)
	}
}
