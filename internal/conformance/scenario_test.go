package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dqgate/internal/cli"
	"dqgate/internal/result"
)

// project is a folder with one rule file, whose source is a warehouse.
type project struct{ dir string }

func newProject(t *testing.T, w *warehouse) project {
	p := project{dir: t.TempDir()}
	p.write(t, "dqgate.yml", fmt.Sprintf("sources: {main: %q}\nrules: rules.yml\n", w.dsn))
	return p
}

func (p project) write(t failer, name, text string) {
	must(t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

// rules writes the rule file. The table is t unless the keys name one, and the rules' ids are r0, r1 and so on.
func (p project) rules(t failer, keys string, rules ...string) {
	if !regexp.MustCompile(`(?m)^(table|query):`).MatchString(keys) {
		keys = "table: t\n" + keys
	}
	keys += "\nrules:\n"
	for i, rule := range rules {
		keys += fmt.Sprintf("  - {id: r%d, kind: %s}\n", i, rule)
	}
	p.write(t, "rules.yml", keys)
}

func (p project) dqgate(args ...string) (code int, stdout, stderr string) {
	var out, log bytes.Buffer
	code = cli.Main(append(args, "--config", filepath.Join(p.dir, "dqgate.yml")), nil, &out, &log)
	return code, out.String(), log.String()
}

// check runs a command that checks partitions.
func (p project) check(t failer, args ...string) (run result.Run, code int) {
	t.Helper()
	code, stdout, stderr := p.dqgate(append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &run); err != nil || len(run.Tables) == 0 {
		t.Fatalf("%v: exit %d: %s%s", args, code, stdout, stderr)
	}
	return run, code
}

// scenario is some tables, and the results that rules give on them when run together.
type scenario struct {
	name   string
	tables []table
	// keys are those of the rule file, and at is the scheduled time.
	keys, at string
	// checks has a line for each rule: its kind and keys, =>, and its results as expect reads them.
	checks string
	// contract is written to contract.yml.
	contract string
}

func runScenarios(t *testing.T, scenarios ...scenario) {
	on(t, everyEngine, func(t *testing.T, w *warehouse) {
		for _, s := range scenarios {
			t.Run(s.name, func(t *testing.T) { s.run(t, w, newProject(t, w)) })
		}
	})
}

func (s scenario) run(t *testing.T, w *warehouse, p project, flags ...string) result.Run {
	t.Helper()
	w.create(t, s.tables...)
	var rules, wants []string
	for line := range strings.Lines(strings.TrimSpace(s.checks)) {
		rule, want, _ := strings.Cut(line, " => ")
		rules, wants = append(rules, strings.TrimSpace(rule)), append(wants, strings.TrimSpace(want))
	}
	p.rules(t, s.keys, rules...)
	p.write(t, "contract.yml", s.contract)
	run, _ := p.check(t, append([]string{"test", "--samples", "0", "--at", cmp.Or(s.at, "2027-01-03")}, flags...)...)
	last := run.Tables[len(run.Tables)-1]
	for i, rule := range rules {
		results, each := resultsOf(last, i), strings.Split(wants[i], "; ")
		if len(results) != len(each) {
			t.Errorf("%s: %d results, want %s; the first of the table says: %s", rule, len(results), wants[i], last.Results[0].Message)
			continue
		}
		for k, want := range each {
			expect(t, w, rule, results[k], want)
		}
	}
	return run
}

func resultsOf(table result.Table, rule int) []result.Result {
	return slices.DeleteFunc(slices.Clone(table.Results), func(r result.Result) bool { return r.ID != fmt.Sprint("r", rule) })
}

var wantForm = regexp.MustCompile(`^(\w+)(?: ([-\d.e]+)(?:/(\d+))?)?(?: lists (\d+))?(?: ~(.*))?$`)

// expect compares a result with "STATUS VALUE/CHECKED lists ROWS ~MESSAGE", of which only the status is needed.
// Given a warehouse, the result's SQL must list as many rows as failed, unless `lists` gives another number.
func expect(t failer, w *warehouse, rule string, got result.Result, want string) {
	t.Helper()
	parts := wantForm.FindStringSubmatch(want)
	status, value, checked, lists, message := parts[1], parts[2], parts[3], parts[4], parts[5]
	right := string(got.Status) == status && strings.Contains(got.Message, message)
	if n, err := strconv.ParseFloat(value, 64); err == nil {
		right = right && got.Value != nil && math.Abs(*got.Value-n) <= 1e-9*math.Abs(n) && (got.Exact == "" || len(value) < 16 || got.Exact == value)
	}
	if !right || (checked != "" && (got.Checked == nil || fmt.Sprint(*got.Checked) != checked)) {
		t.Errorf("%s: got %s, want %s", rule, describe(got), want)
		return
	}
	if got.Unit == result.Rows && got.Status.Troubled() && !strings.Contains("unique primary_key", got.Kind) {
		lists = cmp.Or(lists, value)
	}
	if lists != "" && w != nil {
		if n := w.count(t, got.SQL); fmt.Sprint(n) != lists {
			t.Errorf("%s: its SQL lists %d rows, want %s: %s", rule, n, lists, got.SQL)
		}
	}
}

func describe(r result.Result) string {
	numbers, _ := json.Marshal([]any{r.Value, r.Checked, r.Baseline})
	return fmt.Sprintf("%s %s%s %s", r.Status, numbers, r.Exact, r.Message)
}
