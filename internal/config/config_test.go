package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

type files = map[string]string

const (
	oneSource = "sources: {wh: 'duckdb:wh.duckdb'}\n"
	oneRule   = "rules: [{kind: not_null, col: id}]\n"
	orders    = "table: orders\n" + oneRule
)

// enter makes a folder of files the working directory.
func enter(t *testing.T, contents files) string {
	t.Helper()
	dir := realPath(t.TempDir())
	for name, text := range contents {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	return dir
}

func mustLoad(t *testing.T, options Options) *Project {
	t.Helper()
	p, err := Load(options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// wantProblems checks that there is one problem for each wanted text, in order.
func wantProblems(t *testing.T, err error, want ...string) {
	t.Helper()
	problems, _ := err.(Problems)
	if !slices.EqualFunc(problems, want, func(p yamlfile.Problem, text string) bool { return strings.Contains(p.String(), text) }) {
		t.Errorf("want %q, got:\n%v", want, err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func dsnOf(t *testing.T, p *Project, source string) string {
	t.Helper()
	dsn, err := p.DSN(source)
	if err != nil {
		t.Fatal(err)
	}
	return dsn
}

func labels(p *Project) (text string) {
	for _, table := range p.Tables {
		text += table.Label() + "("
		for _, r := range table.Rules {
			text += " " + r.ID + "=" + string(r.Strength)
		}
		text += " ) "
	}
	return strings.TrimSpace(text)
}

func TestProjectIsFoundFromBelowAndPathsFollowTheirFile(t *testing.T) {
	dir := enter(t, files{
		FileName:              "timezone: Asia/Shanghai\nhistory: state/h.db\n" + oneSource,
		"rules/a.yml":         "table: orders\nrules:\n  - {id: k, kind: Range, col: x, rule: [0, 10], fail: 5%, strength: weak}\n---\ntable: data/*.csv\ntimezone: utc\n" + oneRule,
		"rules/deep/b.YAML":   "table: b\nschema_ref: ../c@v1.3\n" + oneRule,
		"rules/c@v1.3.yml":    "columns: [{name: id, type: integer}]",
		"rules/.hidden/x.yml": "broken: [",
		"rules/notes.txt":     "broken: [",
	})
	t.Chdir("rules/deep")
	p := mustLoad(t, Options{})
	equal(t, labels(p), "orders( k=weak ) data/*.csv( not_null_id=strong ) b( not_null_id=strong )")
	equal(t, p.History, filepath.Join(dir, "state/h.db"))
	equal(t, dsnOf(t, p, p.Tables[0].Source), "duckdb:"+filepath.Join(dir, "wh.duckdb"))
	equal(t, dsnOf(t, p, p.Tables[1].Source), "duckdb:")
	equal(t, p.Tables[0].Rules[0].KindName, "range")
	equal(t, p.Tables[0].Zone.String()+" "+p.Tables[1].Zone.String(), "Asia/Shanghai UTC")
	equal(t, p.Tables[1].Dir, filepath.Join(dir, "rules"))
	equal(t, p.Tables[2].Contract.Columns[0].Name, "id")
	equal(t, len(p.Files), 4)

	p = mustLoad(t, Options{Files: []string{"b.YAML", "./b.YAML"}, Source: "duckdb:x.db", History: "h.db"})
	equal(t, len(p.Tables), 1)
	equal(t, p.Tables[0].Source, "duckdb:rules/deep/x.db")
	equal(t, p.History, filepath.Join(dir, "rules/deep/h.db"))
	equal(t, mustLoad(t, Options{NoRules: true, Source: "duckdb:../../wh.duckdb"}).Source, "wh")
}

func TestWithoutAProjectFile(t *testing.T) {
	dir := enter(t, files{"o.yml": orders, "f.yml": "table: f.parquet\n" + oneRule})
	equal(t, mustLoad(t, Options{Files: []string{"f.yml"}}).Tables[0].Source, rule.FileSource)
	equal(t, mustLoad(t, Options{NoRules: true}).History, filepath.Join(dir, ".dqgate/history.db"))
	equal(t, len(mustLoad(t, Options{Files: []string{"o.yml"}, Lint: true}).Tables), 1)

	const dsn = "postgres://me:hunter2@db:5432/shop?sslmode=disable&password=hunter3"
	p := mustLoad(t, Options{Files: []string{"o.yml"}, Source: dsn})
	equal(t, p.Tables[0].Source, "postgres://db:5432/shop")
	equal(t, dsnOf(t, p, p.Source), dsn)
	equal(t, slices.Contains(p.Secrets(), "hunter2") && slices.Contains(p.Secrets(), "hunter3"), true)

	for want, options := range map[string]Options{
		"no source is given":   {Files: []string{"o.yml"}},
		"--source: unknown":    {Files: []string{"o.yml"}, Source: "wh"},
		"rules: there is no":   {},
		"x.yml: there is no":   {Files: []string{"x.yml"}},
		"no.yml: cannot read":  {Config: "no.yml"},
		"not a project file":   {Config: "o.yml"},
		"--source: this is no": {Files: []string{"o.yml"}, Source: "host=db password=x"},
	} {
		_, err := Load(options)
		wantProblems(t, err, want)
	}
}

func TestRuleFileMistakes(t *testing.T) {
	const head = "table: t\nrules:\n  - "
	for text, want := range map[string]string{
		"# nothing yet\n":                                           "a.yml: the file is empty",
		"table: t\n":                                                "has no rules",
		"table: t\nrulez: []":                                       "did you mean rules?",
		"- table: t":                                                "takes keys with values",
		oneRule:                                                     "does not say what to check",
		"source: hw\n" + orders:                                     "1:9: unknown source hw",
		"timezone: Mars/Base\n" + orders:                            "unknown time zone",
		"schema_ref: c@v1\n" + orders:                               "no contract rules/c@v1.yml",
		"partition: ds=$[yyymmdd]\n" + orders:                       "1:12: partition:",
		"significance: {alpha: 2}\n" + orders:                       "1:23: alpha",
		orders + "---\n" + orders:                                   "4:8: the table orders is already defined at rules/a.yml:1:8",
		head + "{kind: not_nul, col: a}":                            "did you mean not_null?",
		head + "{knid: not_null, col: a}":                           "did you mean kind?",
		head + "{id: a, col: a}":                                    "needs a kind",
		head + "not_null":                                           "a rule takes keys",
		head + "{kind: not_null}":                                   "3:5: a not_null rule needs a column",
		head + "{kind: range, col: a}":                              "rule is missing",
		head + "{kind: unique, col: a, rule: x}":                    "unknown key rule",
		head + "{kind: unique, strenght: weak}":                     "did you mean strength?",
		head + "{kind: unique, col: a, fail: ten}":                  "3:34: fail:",
		head + `{id:"DQ_001", kind:"unique", col:"a"}`:              "space is missing",
		head + "{kind: unique, col: a}\n  - {kind: unique, col: a}": "4:5: the rule on line 3 has the id unique_a too",
		head + "{kind: reconcile, metric: row_count, against: {source: lake}}": "unknown source lake",
	} {
		enter(t, files{FileName: oneSource, "rules/a.yml": text})
		_, err := Load(Options{})
		wantProblems(t, err, want)
	}
}

func TestEveryFileIsReportedAtOnce(t *testing.T) {
	enter(t, files{
		FileName:      "sources: {a: 'duckdb:', b: 'duckdb:b.db'}\nchannels: {ops: {type: slack}}\nsubscriptions: [{to: opz}]",
		"rules/a.yml": orders,
		"rules/b.yml": "table: b\nsource: a\nnodez: x\nrules: [{kind: unique}, {kind: nope}]",
	})
	_, err := Load(Options{})
	wantProblems(t, err, "needs url", "did you mean ops?", "name one of a, b", "did you mean nodes?", "needs a column", "unknown kind")
}

func TestRuleLimit(t *testing.T) {
	enter(t, files{FileName: oneSource, "rules/a.yml": orders})
	l := loader{Project: &Project{}, ruleCount: MaxRules}
	documents, _ := l.read("rules/a.yml")
	l.loadRule(draft{node: documents[0]}, documents[0].Get("rules").Items[0])
	wantProblems(t, l.problems, "more than 50000 rules")
}

func TestVariablesFitTheirPlace(t *testing.T) {
	for name, value := range map[string]string{"PW": "p@ss/w%rd +", "HOST": "db:5433", "WHOLE": "postgres://u:a%40b@h/d?x=1", "LOGIN": "u:a@b"} {
		t.Setenv(name, value)
	}
	for written, want := range map[string]string{
		"postgres://u:${PW}@${HOST}/shop":   "postgres://u:p%40ss%2Fw%25rd%20%2B@db:5433/shop",
		"http://${HOST}/?password=${PW}":    "http://db:5433/?password=p%40ss%2Fw%25rd%20%2B",
		"${WHOLE}":                          "postgres://u:a%40b@h/d?x=1",
		"clickhouse://${LOGIN}@h?user=a@b":  "clickhouse://u:a%40b@h?user=a@b",
		"duckdb:/data/${HOST}.db?threads=2": "duckdb:/data/db:5433.db?threads=2",
	} {
		enter(t, files{FileName: "sources:\n  s: " + written})
		p := mustLoad(t, Options{NoRules: true})
		equal(t, dsnOf(t, p, "s"), want)
		if strings.Contains(written, "PW") {
			equal(t, slices.Contains(p.Secrets(), os.Getenv("PW")) && slices.Contains(p.Secrets(), "p%40ss%2Fw%25rd%20%2B"), true)
		}
	}
}

func TestUnsetVariablesMatterOnlyWhenNeeded(t *testing.T) {
	t.Setenv("SMTP_PORT", "2525")
	enter(t, files{FileName: `
sources: {s: "postgres://u:${DQ_UNSET_1}@db/x"}
history: ${DQ_UNSET_2}
channels:
  chat: {type: slack, url: "${DQ_UNSET_3}"}
  mail: {type: email, host: smtp, port: "${SMTP_PORT}", from: a@example.com, to: b@example.com}
subscriptions: [{to: [chat, mail]}]
`})
	_, err := Load(Options{NoRules: true})
	wantProblems(t, err, "DQ_UNSET_2 is not set")
	wantProblems(t, mustLoad(t, Options{NoRules: true, Lint: true}).Warnings, "DQ_UNSET_1", "DQ_UNSET_2", "DQ_UNSET_3")

	p := mustLoad(t, Options{NoRules: true, History: "h.db"})
	_, err = p.DSN("s")
	wantProblems(t, err, "dqgate.yml:2:14: the environment variable DQ_UNSET_1")
	_, err = p.Channel("chat")
	wantProblems(t, err, "DQ_UNSET_3")
	wantProblems(t, p.CheckChannels(), "DQ_UNSET_3")
	equal(t, p.Channels["mail"].Port, 2525)
}

func TestProblemsShowNoSecret(t *testing.T) {
	for _, text := range []string{
		"sources: {s: 'postgres://u:hunter2/x@db/x'}",
		"sources: {s: 'u:hunter2@db/x'}",
		"sorces: {s: 'host=db pw hunter2'}",
		"history: postgres://u:hunter2%@db/x",
		"channels:\n  c:\n    type: email\n    pasword: hunter2",
		"channels:\n  c: {type: slack, url: hooks.example.com/hunter2}",
		"channels:\n  c: {type: slack, url: https://example.com/hunter2",
		"channels:\n  c: {type: slack, url: https://example.com/a,hunter2}",
		"channels:\n  c: https://example.com/hunter2",
	} {
		enter(t, files{FileName: text})
		if _, err := Load(Options{NoRules: true}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}

func TestSchemaNamesEveryKindAndForm(t *testing.T) {
	text := Schema()
	equal(t, json.Valid(text), true)
	for _, word := range append(rule.KindNames(), "max_lag", "subscriptions", "access_key_id", "timeout_s", "nullable") {
		if !strings.Contains(string(text), `"`+word+`"`) {
			t.Errorf("the schema lacks %s", word)
		}
	}
}
