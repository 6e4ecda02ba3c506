package rule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Grouping is the key of the kinds that can judge each group apart.
type Grouping struct {
	By string `yaml:"by" doc:"A column; each of its values is judged apart."`
}

// grouped is a scope whose measures have one value for each group, or only measure.Whole.
type grouped struct {
	Scope
	by     measure.Expr
	secret bool
}

func (k Grouping) group(s Scope) (grouped, error) {
	if k.By == "" {
		return grouped{Scope: s}, nil
	}
	column, err := s.Column(k.By)
	return grouped{Scope: s, by: measure.Readable(column.Expr()), secret: s.Table.IsSensitive(column.Name)}, err
}

func (g grouped) get(m measure.Measure) measure.Groups {
	m.By = g.by
	groups := g.Get(m).Groups
	if !g.secret {
		return groups
	}
	masked := make(measure.Groups, len(groups))
	for key, n := range groups {
		masked[g.masked(key)] = n
	}
	return masked
}

// each computes a number for every group that has rows.
func (g grouped) each(compute func(group string) measure.Number) measure.Groups {
	groups := measure.Groups{}
	for group := range g.get(measure.Rows()) {
		groups[group] = compute(group)
	}
	return groups
}

// shownGroups is the most groups that a result lists.
const shownGroups = 50

// judgeGroups makes one result of the judgements of the groups: that of the worst, which names the others.
// A judgement with no status leaves its group out.
func (k Grouping) judgeGroups(judge func(group string) result.Result, sets ...measure.Groups) result.Result {
	if k.By == "" {
		return judge(measure.Whole)
	}
	keys := measure.Groups{}
	for _, set := range sets {
		maps.Copy(keys, set)
	}
	var worst result.Result
	var groups []result.Group
	var troubled int64
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		res := judge(key)
		if res.Status == "" {
			continue
		}
		groups = append(groups, result.Group{Key: spellKey(key), Status: res.Status, Value: res.Value, Baseline: res.Baseline, Message: res.Message})
		if res.Status.Troubled() {
			troubled++
		}
		if worst.Status == "" || res.Status.Severity() > worst.Status.Severity() {
			worst = res
			worst.Message = fmt.Sprintf("%s=%s: %s", k.By, spellKey(key), res.Message)
		}
	}
	switch total := int64(len(groups)); {
	case total == 0:
		return result.Result{Status: result.Warn, Message: "there is no group to check", Hint: "`where` leaves out every row"}
	case troubled > 0:
		worst.Message += fmt.Sprintf(" (%s of %s %s)", spellCount(troubled), spellCount(total), plural(total, "group", "groups"))
	case worst.Status == result.Pass:
		worst.Message = fmt.Sprintf("%s %s by %s %s", spellCount(total), plural(total, "group", "groups"), k.By, plural(total, "passes", "pass"))
	}
	slices.SortStableFunc(groups, func(a, b result.Group) int { return cmp.Compare(b.Status.Severity(), a.Status.Severity()) })
	worst.Groups = groups[:min(len(groups), shownGroups)]
	if rest := groups[len(worst.Groups):]; troubled > shownGroups {
		worst.Groups = append(slices.Clip(worst.Groups), summaryOf(rest[:troubled-shownGroups]))
	}
	return worst
}

// summaryOf stands for troubled groups that are not listed. Its value moves with theirs, so an approval lapses.
func summaryOf(groups []result.Group) result.Group {
	var sum float64
	for _, group := range groups {
		if group.Value != nil {
			sum += *group.Value
		}
	}
	return result.Group{
		Key: fmt.Sprintf("(%s more)", spellCount(int64(len(groups)))), Status: groups[0].Status,
		Value: measure.FromFloat(sum).Pointer(), Message: "not listed; the value is the sum of theirs",
	}
}
