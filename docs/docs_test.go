// Package docs tests the manual's examples.
package docs

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dqgate/internal/cli"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

type example struct{ page, text string }

func pages(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(found, "../README.md")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func examples(t *testing.T, language string) (found []example) {
	t.Helper()
	for _, page := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
			found = append(found, example{page, block[1]})
		}
	}
	return found
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func dqgate(args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = cli.Main(args, strings.NewReader(""), &out, &errs)
	return code, out.String(), errs.String()
}

// shop makes the warehouse that the examples speak of, and returns its project file.
func shop(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	db, err := sql.Open("duckdb", filepath.Join(dir, "warehouse.duckdb"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := db.Exec(read(t, "testdata/shop.sql")); err != nil {
		t.Fatal(err)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "rules", "orders.yml"), orders+"rules: [{kind: primary_key, col: order_id}]\n")
	project := write(t, filepath.Join(dir, "dqgate.yml"), "sources: {warehouse: 'duckdb:warehouse.duckdb', ledger: 'duckdb:warehouse.duckdb'}\n")
	for _, args := range [][]string{{"run"}, {"freeze", "launch", "--table", "shop.orders", "--unmeasured", "validity,timeliness,accuracy"}} {
		if code, stdout, stderr := dqgate(append(args, "--config", project, "--at", "2026-12-30")...); code != 0 {
			t.Fatalf("%s: exit %d\n%s%s", args[0], code, stdout, stderr)
		}
	}
	return project
}

const orders = "table: shop.orders\nsource: warehouse\npartition: ds=$[yyyy-mm-dd-1]\n"

// asRuleFile completes an example that is a list of rules, or a sample for them.
func asRuleFile(text string) (file string, ok bool) {
	switch {
	case strings.HasPrefix(text, "- "):
		return orders + "rules:\n" + text, true
	case strings.HasPrefix(text, "sample:"):
		return orders + text + "rules: [{kind: distribution, col: latency_ms, rule: 'p99 <= 200'}]\n", true
	default:
		return text, false
	}
}

func TestRulesPassOnSoundData(t *testing.T) {
	project := shop(t)
	var shown []string
	for _, e := range examples(t, "yaml") {
		file, ok := asRuleFile(e.text)
		if !ok {
			continue
		}
		if strings.Contains(file, "kind: q_score") {
			file += "- {kind: not_null, col: order_id}\n"
		}
		code, stdout, stderr := dqgate("test", write(t, filepath.Join(t.TempDir(), "example.yml"), file),
			"--config", project, "--at", "2027-01-03", "--format", "json")
		var run result.Run
		if err := json.Unmarshal([]byte(stdout), &run); err != nil {
			t.Errorf("%s: exit %d for\n%s%s", e.page, code, e.text, stderr)
			continue
		}
		for _, r := range run.Tables[0].Results {
			if r.Status.Troubled() {
				t.Errorf("%s: %s: %s: %s", e.page, r.ID, r.Status, r.Message)
			}
			if e.page == "rules.md" {
				shown = append(shown, r.Kind)
			}
		}
	}
	for _, kind := range rule.KindNames() {
		if !slices.Contains(shown, kind) {
			t.Errorf("rules.md has no example of %s", kind)
		}
	}
}

func TestWholeFilesLoad(t *testing.T) {
	dir := t.TempDir()
	const someRules = "rules: [{kind: fixed, metric: row_count, expect: '> 0'}]\n"
	for _, e := range examples(t, "yaml") {
		if _, fragment := asRuleFile(e.text); fragment {
			continue
		}
		has := func(key string) bool { return regexp.MustCompile(`(?m)^` + key + `:`).MatchString(e.text) }
		rules, project := "table: t\nsource: warehouse\n"+someRules, "sources: {warehouse: 'duckdb:'}\n"
		switch {
		case has("channels") && !has("sources"):
			project += e.text
		case has("sources"):
			project = e.text
		case has("columns"):
			write(t, filepath.Join(dir, "contract.yml"), e.text)
			rules += "schema_ref: contract\n"
		case has("table") && !has("rules"):
			rules = e.text + someRules
		default:
			rules = e.text
		}
		for _, ref := range regexp.MustCompile(`schema_ref: "?([^"\s]+)`).FindAllStringSubmatch(e.text, -1) {
			write(t, filepath.Join(dir, ref[1]+".yml"), read(t, "testdata/contract.yml"))
		}
		code, _, stderr := dqgate("lint", write(t, filepath.Join(dir, "example.yml"), rules), "--config", write(t, filepath.Join(dir, "dqgate.yml"), project))
		if code != 0 {
			t.Errorf("%s: exit %d for\n%s%s", e.page, code, e.text, stderr)
		}
	}
}

func TestCommandsAndFlagsExist(t *testing.T) {
	words, seen := regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`), 0
	for _, e := range examples(t, "sh") {
		for _, line := range regexp.MustCompile(`(?m)^(?:go run \./cmd/)?dqgate ([^#&|>\n]*)`).FindAllStringSubmatch(e.text, -1) {
			own, _, _ := strings.Cut(line[1], " -- ")
			if code, _, stderr := dqgate(append(words.FindAllString(own, -1), "--help")...); code != 0 {
				t.Errorf("%s: %s: %s", e.page, line[0], stderr)
			}
			seen++
		}
	}
	if seen == 0 {
		t.Error("no command was found")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchors(read(t, target)), link[2]) {
				t.Errorf("%s: %s has no heading %s", page, target, link[2])
			}
		}
	}
}

func anchors(page string) (found []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		found = append(found, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return found
}
