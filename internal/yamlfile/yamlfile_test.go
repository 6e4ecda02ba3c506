package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

type parsed string

func (p *parsed) UnmarshalText(text []byte) error {
	if string(text) == "ten" {
		return errors.New("ten is no limit")
	}
	*p = parsed(text)
	return nil
}

type common struct {
	ID       string `yaml:"id"`
	Strength string `yaml:"strength" enum:"strong,weak" doc:"How much it matters."`
}

type check struct {
	common
	Kind    string     `yaml:"kind" required:"true"`
	Cols    [][]string `yaml:"cols"`
	Values  []string   `yaml:"values"`
	Rule    parsed     `yaml:"rule"`
	Where   string     `yaml:"where"`
	Enabled *bool      `yaml:"enabled"`
	Weight  float64    `yaml:"weight"`
}

type document struct {
	Table   string            `yaml:"table"`
	CSV     map[string]string `yaml:"csv"`
	Retries struct {
		Max int `yaml:"max" short:"true"`
	} `yaml:"retries"`
	Rules []check `yaml:"rules"`
}

func load(text string) ([]document, Problems) {
	nodes, problems := Parse("f.yml", []byte(text))
	documents := make([]document, len(nodes))
	for i, n := range nodes {
		problems = append(problems, Decode(n, &documents[i])...)
	}
	return documents, problems.Sorted()
}

func TestValuesArriveAsTyped(t *testing.T) {
	off := false
	for text, want := range map[string]check{
		`values: [007, no, on, 1.10, 0x1F, 1e3, 1_000, .inf, "null", '', 'it''s', 'a\b', 2027-01-02, 12:30, +1, true]`: {
			Values: []string{"007", "no", "on", "1.10", "0x1F", "1e3", "1_000", ".inf", "null", "", "it's", `a\b`, "2027-01-02", "12:30", "+1", "true"}},
		"where: a\tIS NULL, id: '\t'": {common: common{ID: "\t"}, Where: "a IS NULL"},
		`values: [tag:v1, 1:2:3, http://a:1/b], where: a::int, rule: [01:00, 02:00]`: {Values: []string{"tag:v1", "1:2:3", "http://a:1/b"}, Where: "a::int", Rule: "[01:00, 02:00]"},
		`values: a`: {Values: []string{"a"}},
		`values: ["甲，乙", 丙, Order ID, -1, -]`: {Values: []string{"甲，乙", "丙", "Order ID", "-1", "-"}},
		`cols: [a, [b, c]]`:                   {Cols: [][]string{{"a"}, {"b", "c"}}},
		`cols: feature_*`:                     {Cols: [][]string{{"feature_*"}}},
		`rule: [0, 1e6]`:                      {Rule: "[0, 1e6]"},
		`rule: [a,b]`:                         {Rule: "[a,b]"},
		`rule: 5%`:                            {Rule: "5%"},
		`where: "ds = '$[yyyymmdd]'"`:         {Where: "ds = '$[yyyymmdd]'"},
		`Strength: WEAK, ID: !!str 1`:         {common: common{ID: "1", Strength: "weak"}},
		"enabled:\tNo,\tweight: 1e-1":         {Enabled: &off, Weight: 0.1},
		`<<: [{id: a}, {id: b}], rule: "[1)"`: {common: common{ID: "a"}, Rule: "[1)"},
	} {
		want.Kind = "k"
		got, problems := load("rules:\n  - {kind: k, " + text + "}\n")
		if len(problems) > 0 || !reflect.DeepEqual(got[0].Rules, []check{want}) {
			t.Errorf("%s: got %+v\n%v", text, got, problems)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "table: t\nretries: {max: 2}\nrules:\n  - {kind: a, where: x = 1}\n  - {kind: b, where: x = 1}\n"
	want, _ := load(clean)
	for name, text := range map[string]string{
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"empty documents": "%YAML 1.2\n---\n# nothing\n---\n---\n" + clean + "...\n---\n",
		"trailing tabs":   strings.ReplaceAll(clean, "\n", "\t\n"),
		"tab after colon": strings.ReplaceAll(clean, ": ", ":\t"),
		"comments":        strings.ReplaceAll(clean, "\n", " # 注释：“x”\n"),
		"merge key":       "table: t\nretries: 2\nrules:\n- &a\n  kind: a\n  where: >-\n    x =\n    1\n- <<: *a\n  kind: b",
		"JSON":            `{"table":"t","retries":2,"rules":[{"kind":"a","where":"x = 1"},{"kind":"b","where":"x = 1"}]}`,
	} {
		if got, problems := load(text); len(problems) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v\n%v", name, got, problems)
		}
	}
}

func TestEachMistakeGetsOneMessageThatNamesIt(t *testing.T) {
	const flow, block = "rules:\n  - {kind: k, ", "rules:\n  - kind: k\n    "
	for text, want := range map[string][2]string{
		"rulez: []":                           {"1:1", "did you mean rules?"},
		"rules: [{kidn: k}]":                  {"1:10", "did you mean kind?"},
		"rules: [{id: k}]":                    {"1:9", "kind is missing"},
		"table: a\ntable: b":                  {"2:1", "given twice"},
		"table: a\nTable: b":                  {"2:1", "given twice"},
		"table:\nretries: 1":                  {"1:1", "has no value"},
		"table: [a, b]":                       {"1:8", "single value"},
		"retries: 1.5":                        {"1:10", "whole number"},
		"csv: {nullstr: NULL}":                {"1:16", "quote it"},
		"table：a":                             {"1:6", "full-width colon"},
		"table：a\nretries: 1":                 {"1:6", "full-width colon"},
		"retries: 1\ntable： a\nrules: []":     {"2:6", "full-width colon"},
		"table:a\nretries: 1":                 {"1:7", "space is missing"},
		"table: “a”":                          {"1:8", "curly quote"},
		"rules:\n\t- kind: k":                 {"2:1", "tab"},
		"rules:\n\u3000- kind: k":             {"2:1", "full-width or non-breaking space"},
		"table: \xb6\xa9":                     {"f.yml: ", "UTF-8"},
		`rules: [{id:"DQ_001", kind:"k"}]`:    {"1:13", "space is missing after the colon of id"},
		`rules: [{kind: k, cols:["a","b"]}]`:  {"1:24", "space is missing after the colon of cols"},
		flow + "strenght: weak}":              {"2:15", "did you mean strength?"},
		flow + "strength: week}":              {"2:25", "did you mean weak?"},
		flow + "rule: ten}":                   {"2:21", "ten is no limit"},
		flow + "values: [a, null]}":           {"2:27", "quote it"},
		flow + "values: [a，b]}":               {"2:24", "full-width comma"},
		flow + "values: a, b}":                {"2:26", "[ ] around a list"},
		flow + "where: x in (1, 2)}":          {"2:31", "holds a comma"},
		flow + "where: ds=$[yyyymmdd-1]}":     {"2:25", "needs quotes"},
		flow + "where: ${URL}}":               {"2:22", "needs quotes"},
		flow + "where: ${URL}, id: a}":        {"2:22", "needs quotes"},
		flow + "rule: [0, 10)}":               {"2:21", "needs quotes"},
		flow + "rule: >= 0}":                  {"2:21", "needs quotes"},
		flow + "cols: *_id}":                  {"2:21", "quotes"},
		block + "rule: [0, 10)\n    id: a":    {"3:11", "needs quotes"},
		block + "rule: > 0":                   {"3:11", "needs quotes"},
		block + "rule: >0\n    id: a":         {"3:11", "needs quotes"},
		block + "rule: >5\n    id: a":         {"3:11", "needs quotes"},
		block + "rule: != 0":                  {"3:11", "needs quotes"},
		block + "rule: [a-z]+":                {"3:11", "needs quotes"},
		block + `rule: "\d+"`:                 {"3:12", "single quotes"},
		block + "where: a\n      - {kind: j}": {"f.yml:4:", "runs on into another key"},
		flow + "where: a id: b}":              {"2:22", "runs on into another key"},
		block + `where: "Order ID" > 0`:       {"3:12", "other kind of quotes"},
		block + "weight: .nan":                {"3:13", "a number"},
		"table: " + strings.Repeat("[", 9999): {"1:72", "nested"},
	} {
		_, problems := load(text)
		if len(problems) != 1 || !strings.Contains(problems.Error(), want[0]) || !strings.Contains(problems.Error(), want[1]) {
			t.Errorf("%.80s\nwant one problem at %s with %q, got:\n%v", text, want[0], want[1], problems)
		}
	}
}

func TestAllProblemsAreShownWithCarets(t *testing.T) {
	_, problems := load("rules:\n  - {kind: \"金额\", strenght: weak}\n---\ntable: [\n---\nretries: x\n")
	want := `f.yml:2:18: unknown key strenght
  2 |   - {kind: "金额", strenght: weak}
    |                    ^
  hint: did you mean strength?`
	if len(problems) != 3 || problems[0].String() != want || problems[2].Line != 6 {
		t.Errorf("got:\n%v", problems)
	}
}

func TestSecretsAreNotShown(t *testing.T) {
	for _, text := range []string{"sorce: postgres://u:hunter2@db/x", "csv: {password:hunter2}", "table: [postgres://u:hunter2@db", "postgres://u:hunter2@db: x"} {
		if _, problems := load(text); len(problems) == 0 || strings.Contains(problems.Error(), "hunter2") {
			t.Errorf("%s gave:\n%v", text, problems)
		}
	}
}

func TestLimits(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := 1; i < 80; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for text, want := range map[string]string{aliases: "alias", "a: &a [*a]": "no earlier anchor", strings.Repeat("#", MaxBytes+1): "larger than 4 MiB"} {
		if _, problems := load(text); !strings.Contains(problems.Error(), want) {
			t.Errorf("want %q, got:\n%v", want, problems)
		}
	}
}

func TestSchema(t *testing.T) {
	data, err := json.Marshal(SchemaOf(&check{}))
	for _, want := range []string{
		`"strength":{"description":"How much it matters.","enum":["strong","weak"]}`,
		`"required":["kind"]`, `"additionalProperties":false`, `"enabled":{"type":"boolean"}`,
	} {
		if err != nil || !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s (%v)", data, want, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("table: &t a\nrules:\n  - {kind: *t, cols: [a, [b]], rule: [0, 1]}\n  - <<: {kind: |\n     x}\n---\n? a\n: !!str b")
	f.Fuzz(func(t *testing.T, text string) {
		_, problems := load(text)
		for _, p := range problems {
			if p.Message == "" || !strings.HasPrefix(p.String(), "f.yml:") {
				t.Errorf("a problem lacks its message or place: %#v", p)
			}
		}
	})
}
