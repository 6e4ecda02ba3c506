package config

import (
	"cmp"
	"fmt"
	"path/filepath"

	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

// MaxRules is the most rules that a project may have.
const MaxRules = 50_000

// tableRules is the key that a rule file adds to those of rule.Table.
type tableRules struct {
	Rules []*yamlfile.Node `yaml:"rules" doc:"The table's rules."`
}

// draft is a table that is being loaded.
type draft struct {
	*rule.Table
	node *yamlfile.Node
	// checkable is false if the table's contract could not be read. Its rules would seem wrong without it.
	checkable bool
	ids       map[string]yamlfile.Position
}

func (l *loader) loadTable(n *yamlfile.Node, path string) {
	var keys tableRules
	t := &rule.Table{}
	decoded := l.report(yamlfile.DecodeShared(n, "a rule file", t, &keys)...)
	if n.Kind != yamlfile.Mapping {
		return
	}
	d := l.newDraft(t, n, path, decoded)
	if decoded && len(keys.Rules) == 0 && n.Sound() {
		l.report(n.Problem("the table has no rules", "add `rules:` and a list, as in - {kind: not_null, col: id}"))
	}
	for _, r := range keys.Rules {
		l.loadRule(d, r)
	}
	l.addTable(d)
}

// newDraft gives a decoded table what its file does not, and checks its keys. They may also lie in the nodes within.
func (l *loader) newDraft(t *rule.Table, n *yamlfile.Node, path string, decoded bool, within ...*yamlfile.Node) draft {
	t.File, t.Dir, t.Zone = l.display(path), filepath.Dir(path), l.zone(n.Get("timezone"))
	if t.SchemaRef != "" {
		t.Contract = l.contract(n.Get("schema_ref"), t.Dir)
	}
	d := draft{t, n, t.SchemaRef == "" || t.Contract != nil, map[string]yamlfile.Position{}}
	if decoded && n.Sound() {
		l.resolveSource(t, n)
		if d.checkable {
			l.reportComplaints(t.Validate(), append([]*yamlfile.Node{n}, within...)...)
		}
	}
	return d
}

func (l *loader) addTable(d draft) {
	label, at := d.Label(), cmp.Or(d.node.Get("name"), d.node.Get("table"), d.node)
	if first, taken := l.labels[label]; taken && label != "" {
		l.report(at.Problem(fmt.Sprintf("the table %s is already defined at %s", label, first),
			"move its rules there, or give this one a `name` of its own"))
		return
	}
	l.labels[label] = at.Position()
	l.Tables = append(l.Tables, d.Table)
}

// loadRule adds a rule to a table. more are structs for keys that the rule has beyond its own.
func (l *loader) loadRule(d draft, n *yamlfile.Node, more ...any) {
	if l.ruleCount++; l.ruleCount == MaxRules+1 {
		l.report(d.node.Problem(fmt.Sprintf("the project has more than %d rules", MaxRules), "one rule can check many columns, with `cols` or a glob"))
	}
	if n == nil || l.ruleCount > MaxRules {
		return
	}
	r := &rule.Rule{Kind: rule.NewKind(n.Word("kind"))}
	if r.Kind == nil {
		l.reportKindless(n)
		return
	}
	if !l.report(yamlfile.DecodeShared(n, "a rule", append([]any{r, r.Kind}, more...)...)...) || !n.Sound() {
		return
	}
	r.KindName = n.Word("kind")
	r.Complete()
	if k, ok := r.Kind.(*rule.Reconcile); ok && k.Against.Source != "" {
		k.Against.Source = l.sourceName(k.Against.Source, d.Dir, n.Nearest("against.source").Problem)
	}
	if d.checkable {
		l.reportComplaints(r.Validate(d.Table), n)
	}
	at := n.Nearest("id")
	if first, taken := d.ids[r.ID]; taken {
		l.report(at.Problem(fmt.Sprintf("the rule on line %d has the id %s too", first.Line, r.ID), "give each an `id` of its own"))
	} else {
		d.ids[r.ID] = at.Position()
	}
	d.Rules = append(d.Rules, r)
}

// reportKindless says why a rule has no known kind. Its other keys cannot be judged without one.
func (l *loader) reportKindless(n *yamlfile.Node) {
	if word := n.Word("kind"); word != "" {
		l.report(n.Get("kind").Problem("unknown kind "+word, yamlfile.Suggest(word, rule.KindNames())))
		return
	}
	if n.Kind != yamlfile.Mapping {
		l.report(yamlfile.DecodeShared(n, "a rule", &rule.Rule{})...)
		return
	}
	for _, pair := range n.Pairs {
		key := pair.Key
		if nearest, _ := yamlfile.Nearest(key.Text, []string{"id", "kind"}); key.Text == "type" || nearest == "kind" && n.Get("kind") == nil {
			l.report(key.Problem("unknown key "+key.Text, "did you mean kind?"))
			return
		}
	}
	if n.Sound() {
		l.report(n.Nearest("kind").Problem("the rule needs a kind", yamlfile.Suggest("", rule.KindNames())))
	}
}
