package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"dqgate/internal/result"
)

type writer func(io.Writer, *result.Run, Options) error

func plainWriter(write func(io.Writer, *result.Run) error) writer {
	return func(w io.Writer, run *result.Run, _ Options) error { return write(w, run) }
}

func render(t *testing.T, write writer, run *result.Run, opts Options) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text, run, opts); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func wantInOrder(t *testing.T, text string, pieces ...string) {
	t.Helper()
	rest := text
	for _, piece := range pieces {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", piece, text)
		}
	}
}

func TestTextPutsWhatBlocksFirst(t *testing.T) {
	wantInOrder(t, render(t, Text, decided(badDay()), Options{}),
		"BLOCKED", "FAIL     keys", "3 of 5,000,000 rows", "fail above 0", "7         NULL", "run twice", "FROM shop.orders",
		"FAIL     mix", "p < 0.001", "Paris     50%", "上海      20%", "sampling_change",
		"WARN     volume", "+7%, from 100 to 107", "DE", "PENDING  revenue", "PASS     email",
		"0.993 (not measured: timeliness, accuracy)", "order_id    0.999", "last good   ds=2027-01-01", "3 rows in out/bad.parquet",
		"sales 0.993", "exit 1", "BLOCKED  Downstream must not run: keys failed.\n")
}

func TestConclusions(t *testing.T) {
	approved, skipped := badDay(), badDay()
	approved.Approval = &result.Approval{By: "ops", At: day, Reason: "known"}
	skipped.OnFail = result.OnFailSkip
	crashed := &result.Run{Verdict: result.NodeFailed, Command: &result.Command{Program: "load", ExitCode: 7, Seconds: 2},
		Tables: []result.Table{{Name: "t", Verdict: result.NodeFailed}}}
	unrecorded := &result.Run{Verdict: result.Errored, Error: "disk full"}
	wantInOrder(t, render(t, Text, decided(approved), Options{}), "by ops on 2027-01-02 00:00 UTC: known", "Downstream may run, by approval.")
	wantInOrder(t, render(t, Text, decided(skipped), Options{}), "exit 99", "Downstream is skipped: keys failed.")
	wantInOrder(t, render(t, Text, crashed, Options{}), "load exited with code 7", "exit 4", "NODE FAILED  Downstream must not run")
	wantInOrder(t, render(t, Text, unrecorded, Options{}), "disk full", "exit 3", "ERRORED  Downstream must not run")
}

func TestOneCauseIsToldOnce(t *testing.T) {
	var tables []result.Table
	for _, name := range []string{"a", "b"} {
		table := result.Table{Name: name}
		for i := range 30 {
			table.Results = append(table.Results, result.Result{ID: fmt.Sprint("r", i), Strength: result.Strong, Status: result.Error, Message: "connection\nrefused"})
		}
		tables = append(tables, table)
	}
	text := render(t, Text, decided(tables...), Options{})
	if n := strings.Count(text, "connection refused"); n != 1 {
		t.Errorf("the cause is told %d times:\n%s", n, text)
	}
	wantInOrder(t, text, "30 rules could not be checked", "the same cause as in a")
}

func hostileRun() *result.Run {
	const text = "\x1b]0;x\a\u009b\u202e\r\n<b>|`[a](http://b)@all"
	table := badDay()
	table.Name, table.Partition, table.LastGood, table.Domain, table.Fields[1].Name = text, text, text, text, text
	table.Approval = &result.Approval{By: text, Reason: text}
	table.Exports[0].Path = text
	for i := range table.Results {
		r := &table.Results[i]
		r.ID, r.Column, r.Message, r.Hint, r.Limit, r.Description, r.Exact = fmt.Sprint(i, text), text, text, text, text, text, text
		r.Groups = []result.Group{{Key: text, Message: text, Status: result.Fail}}
		r.Samples = &result.Samples{Columns: []string{text}, Rows: [][]*string{{new(text)}}}
		r.Drift = &result.Drift{Baseline: text, Cause: text, Bins: []result.Bin{{Label: text, P: 1}}}
		r.SQL = "SELECT '\x1b```'"
	}
	run := decided(table)
	run.Notes, run.Error, run.Command = []string{text}, text, &result.Command{Program: text}
	return run
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	for name, write := range map[string]writer{"text": Text, "grid": Grid, "summary": Summary,
		"json": plainWriter(JSON), "junit": plainWriter(JUnit), "markdown": plainWriter(Markdown)} {
		if text := render(t, write, hostileRun(), Options{Verbose: true}); strings.ContainsAny(text, "\x1b\a\u009b\u202e\r") {
			t.Errorf("%s lets a control character through: %q", name, text)
		}
		render(t, write, &result.Run{}, Options{})
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	text := render(t, plainWriter(Markdown), hostileRun(), Options{})
	if found := regexp.MustCompile(`[^\\](<b|\[a|://)|>\||@all`).FindString(text); found != "" {
		t.Errorf("%q is live in:\n%s", found, text)
	}
	wantInOrder(t, text, "````sql\n", "\n````\n", "| completeness | validity | consistency | timeliness | accuracy |")
}

func TestJSONRoundTrips(t *testing.T) {
	var back result.Run
	run := hostileRun()
	if err := json.Unmarshal([]byte(render(t, plainWriter(JSON), run, Options{})), &back); err != nil || back.Tables[0].Name != run.Tables[0].Name {
		t.Errorf("got %+v, %v", back, err)
	}
	wantInOrder(t, render(t, plainWriter(JSON), decided(result.Table{}), Options{}), `"results": []`)
}

func TestJUnitFailsOnlyWhatBlocks(t *testing.T) {
	for _, c := range []struct {
		run              *result.Run
		failures, errors int
	}{{decided(badDay()), 1, 0}, {hostileRun(), 0, 1}} {
		var report junitReport
		if err := xml.Unmarshal([]byte(render(t, plainWriter(JUnit), c.run, Options{})), &report); err != nil {
			t.Fatal(err)
		}
		if report.Failures != c.failures || report.Errors != c.errors || report.Skipped != 1 {
			t.Errorf("got %+v", report.junitCounts)
		}
	}
	wantInOrder(t, render(t, plainWriter(JUnit), decided(badDay()), Options{}), `"q_score" value="0.993"`, `"q_score.email.accuracy" value="not measured"`)
}

func TestColourChangesNothingElse(t *testing.T) {
	for _, write := range []writer{Text, Grid, Summary} {
		run := decided(append(replay("a", 40, daily), badDay())...)
		coloured, plain := render(t, write, run, Options{Color: true}), render(t, write, run, Options{})
		if coloured == plain || strings.Join(strings.Fields(ansi.Strip(coloured)), " ") != strings.Join(strings.Fields(plain), " ") {
			t.Errorf("coloured:\n%s\nplain:\n%s", coloured, plain)
		}
	}
}

func TestGridShowsValuesWhenTheyFit(t *testing.T) {
	wantInOrder(t, render(t, Grid, decided(replay("a", 7, daily)...), Options{Width: 80}),
		"Jan 6", "-36.6% X", "126k x", "BLOCKED  ds=2027-01-06", "1 (14%)", "-36.6% to +1.2%", "revenue (disabled)",
		"Without the disabled rules: 1 blocked, 6 passed.", "would have blocked 1 of 7 partitions and warned on 1.\n")
}

func TestGridLinesUpWithTheCalendar(t *testing.T) {
	wantInOrder(t, render(t, Grid, decided(replay("a", 30, daily)...), Options{Width: 80}), `
           Dec 28  Jan 4   Jan 11  Jan 18  Jan 25
  主键          .. ....... ....... ....... .......
  volume        .. ..X.... ....... ....... .......
`)
}

func TestGridHasAMarkForEveryPartition(t *testing.T) {
	newYork, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	clockChange := func(i int) time.Time {
		return time.Date(2026, 10, 31, 0, 0, 0, 0, newYork).Add(time.Duration(i) * time.Hour)
	}
	for _, period := range []func(int) time.Time{daily, hourly, monthly, clockChange} {
		for _, n := range []int{15, 90, 365} {
			marks := ""
			run := decided(append(replay("a", n, period), replay("b", n, period)...)...)
			for line := range strings.Lines(render(t, Grid, run, Options{Width: 76})) {
				if width(strings.TrimSpace(line)) > 76 {
					t.Errorf("too wide: %s", line)
				}
				if rest, ok := strings.CutPrefix(line, "  verdict"); ok {
					marks += strings.Join(strings.Fields(rest), "")
				}
			}
			if len(marks) != 2*n || strings.Count(marks, "X") != 2*((n+25)/30) {
				t.Errorf("%d partitions of 2 tables gave %s", n, marks)
			}
		}
	}
}

func TestAShareIsOfThePartitionsWhereTheRuleRan(t *testing.T) {
	tables := replay("a", 10, daily)
	for i := 5; i < 10; i++ {
		tables[i].Results = []result.Result{{ID: "not_empty", Kind: "not_empty", Strength: result.Strong, Status: result.Fail}}
	}
	wantInOrder(t, render(t, Grid, decided(tables...), Options{}), "values", "not_empty", "5 (50%)", "volume", "1 (20%)")
}

func TestSummaryJoinsAContinuingIncident(t *testing.T) {
	tables := replay("a", 5, daily)
	tables[2].Results, tables[3].Results = tables[4].Results, tables[4].Results
	wantInOrder(t, render(t, Summary, decided(tables...), Options{}),
		"ds=2027-01-04T00 and the next 2, to ds=2027-01-06T00", "volume: row_count fell", "PENDING  revenue (2 partitions)",
		"5 partitions: 3 blocked, 2 passed", "Downstream must not run: volume failed.")
}
