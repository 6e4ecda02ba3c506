package conformance

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// row has NULL where a pointer is nil. Its day is 0 or 1.
type row struct {
	day  int
	a, b *int
	s    *string
}

func (r row) String() string {
	return fmt.Sprintf("'%s', %s, %s, %s", day(r.day), literal(r.a, "%d"), literal(r.b, "%d"), literal(r.s, "'%s'"))
}

func literal[T any](value *T, format string) string {
	if value == nil {
		return "NULL"
	}
	return fmt.Sprintf(format, *value)
}

var (
	smallInts = rapid.IntRange(-3, 3)
	texts     = rapid.StringOfN(rapid.RuneFrom([]rune("abA1 _.\n\\金éÉ")), 0, 3, -1)
	rows      = rapid.Custom(func(t *rapid.T) row {
		return row{rapid.IntRange(0, 1).Draw(t, "day"), rapid.Ptr(smallInts, true).Draw(t, "a"), rapid.Ptr(smallInts, true).Draw(t, "b"), rapid.Ptr(texts, true).Draw(t, "s")}
	})
)

func drawRegex(t *rapid.T, depth int) string {
	atoms := []string{"a", "b", "é", "金", ".", `\.`, `\\`, `\d`, `\w`, `\W`, `\s`, `\S`, `\pL`, "[^a]", "[a-b1]", "[[:upper:]]", `\b`, `\B`, "^", "$", `\n`, ".*"}
	if depth == 0 {
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	form := rapid.SampledFrom([]string{"X", "XY", "XY", "X|Y", "(X)*", "(X)+Y", "(X)??", "(X){1,2}", "(?i:X)", "(?s:X)", "(?m:XY)"}).Draw(t, "form")
	return strings.NewReplacer("X", drawRegex(t, depth-1), "Y", drawRegex(t, depth-1)).Replace(form)
}

// drawRowTest gives a rule, and what it makes of each row in turn.
func drawRowTest(t *rapid.T, all []row) (rule string, test func(row) (checked, fails bool)) {
	low, high := smallInts.Draw(t, "low"), rapid.IntRange(1, 3).Draw(t, "width")
	high += low
	seen := map[string]bool{}
	repeats := func(r row) bool {
		key := literal(r.a, "%d") + literal(r.s, "/%s")
		defer func() { seen[key] = true }()
		return seen[key]
	}
	switch rapid.IntRange(0, 10).Draw(t, "kind") {
	case 0:
		return "not_null, col: s", func(r row) (bool, bool) { return true, r.s == nil }
	case 1:
		return "unique, cols: [[a, s]]", func(r row) (bool, bool) { return r.a != nil && r.s != nil, repeats(r) }
	case 2:
		return "primary_key, col: a", func(r row) (bool, bool) { return true, r.a == nil || repeats(row{a: r.a}) }
	case 3:
		return fmt.Sprintf(`range, col: a, rule: "(%d, %d]"`, low, high), func(r row) (bool, bool) { return r.a != nil, r.a != nil && (*r.a <= low || *r.a > high) }
	case 4:
		allowed := rapid.SliceOfN(texts, 2, 2).Draw(t, "values")
		return fmt.Sprintf("enum, col: s, values: [%q, %q]", allowed[0], allowed[1]), func(r row) (bool, bool) { return r.s != nil, r.s != nil && !slices.Contains(allowed, *r.s) }
	case 5:
		return fmt.Sprintf(`length, col: s, rule: "< %d"`, high), func(r row) (bool, bool) { return r.s != nil, r.s != nil && utf8.RuneCountInString(*r.s) >= high }
	case 6:
		return "condition, sql: a <= b", func(r row) (bool, bool) { return true, r.a == nil || r.b == nil || *r.a > *r.b }
	case 7:
		return "reference, col: a, to: {table: t, cols: [b]}", func(r row) (bool, bool) {
			return r.a != nil, r.a != nil && !slices.ContainsFunc(all, func(parent row) bool { return parent.b != nil && *parent.b == *r.a })
		}
	default:
		regex := drawRegex(t, 2)
		whole := regexp.MustCompile(`\A(?:` + regex + `)\z`)
		return "pattern, col: s, regex: '" + regex + "'", func(r row) (bool, bool) { return r.s != nil, r.s != nil && !whole.MatchString(*r.s) }
	}
}

func drawRowRule(t *rapid.T, all, scope []row) (rule, want string) {
	rule, test := drawRowTest(t, all)
	var checked, failed int
	for _, r := range scope {
		if applies, fails := test(r); applies {
			if checked++; fails {
				failed++
			}
		}
	}
	percent, status := rapid.SampledFrom([]int{0, 25, 50}).Draw(t, "fail"), "pass"
	if 100*failed > percent*checked {
		status = "fail"
	} else if failed > 0 || checked == 0 {
		status = "warn"
	}
	return fmt.Sprintf("%s, warn: 0, fail: %d%%", rule, percent), fmt.Sprintf("%s %d/%d", status, failed, checked)
}

func drawMetricRule(t *rapid.T, scope []row) (rule, want string) {
	var values []int
	var sum int
	for _, r := range scope {
		if r.a != nil {
			values, sum = append(values, *r.a), sum+*r.a
		}
	}
	slices.Sort(values)
	metric, limit := rapid.SampledFrom([]string{"sum", "avg", "min", "max", "p25", "p50", "p75"}).Draw(t, "metric"), float64(smallInts.Draw(t, "limit"))/2
	rule = fmt.Sprintf(`fixed, metric: %s(a), expect: "<= %v"`, metric, limit)
	if metric[0] == 'p' && rapid.Bool().Draw(t, "by counts") {
		rule = fmt.Sprintf(`distribution, col: a, rule: "%s <= %v"`, metric, limit)
	}
	n := len(values)
	if n == 0 {
		return rule, "fail"
	}
	quartile := func(q int) float64 {
		rank, rest := q*(n-1)/4, q*(n-1)%4
		return float64(values[rank]*(4-rest)+values[min(rank+1, n-1)]*rest) / 4
	}
	value := map[string]float64{"sum": float64(sum), "avg": float64(sum) / float64(n),
		"min": quartile(0), "p25": quartile(1), "p50": quartile(2), "p75": quartile(3), "max": quartile(4)}[metric]
	if value > limit {
		return rule, fmt.Sprint("fail ", value)
	}
	return rule, fmt.Sprint("pass ", value)
}

func TestAgainstRowByRowEvaluation(t *testing.T) {
	on(t, []string{"duckdb", "postgres", "clickhouse", "two_shards"}, func(t *testing.T, w *warehouse) {
		p := newProject(t, w)
		rapid.Check(t, func(t *rapid.T) {
			all := append(rapid.SliceOfN(rows, 8, 40).Draw(t, "rows"), row{day: 1})
			var rules, wants, values []string
			for range 12 {
				narrowed, whole := rapid.Bool().Draw(t, "where"), rapid.Bool().Draw(t, "whole table")
				scope := slices.DeleteFunc(slices.Clone(all), func(r row) bool { return (!whole && r.day != 1) || (narrowed && (r.b == nil || *r.b == 0)) })
				rule, want := drawRowRule(t, all, scope)
				if len(rules)%4 == 3 {
					rule, want = drawMetricRule(t, scope)
				}
				if narrowed {
					rule += ", where: b < 0 OR b > 0"
				}
				if whole {
					rule += ", partition: none"
				}
				rules, wants = append(rules, rule), append(wants, want)
			}
			for _, r := range all {
				values = append(values, r.String())
			}
			w.create(t, table{columns: "ds date, a int, b bigint, s text", rows: strings.Join(values, " | ")})
			p.rules(t, daily, rules...)
			run, _ := p.check(t, "test", "--at", day(1), "--samples", "0", "--last", fmt.Sprint(rapid.IntRange(1, 2).Draw(t, "last")))
			for i, rule := range rules {
				expect(t, nil, rule, resultsOf(run.Tables[len(run.Tables)-1], i)[0], wants[i])
			}
		})
	})
}
