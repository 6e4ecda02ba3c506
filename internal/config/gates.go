package config

import (
	"slices"
	"strconv"
	"strings"

	"dqgate/internal/rule"
	"dqgate/internal/unit"
	"dqgate/internal/yamlfile"
)

// The limits of a drift gate that gives none.
const (
	psiWarn = "0.2"
	psiFail = "0.3"
)

func leakagePolicies() []string { return []string{"per-object", "per-timewindow", "per-scene"} }

// gateKeys are the keys that a gate has beyond those of its rule.
type gateKeys struct {
	Level string `yaml:"level" enum:"block,warn" doc:"block makes a strong rule, and warn a weak one."`
	pathQuantity
}

// lintStage applies the lint rules that concern a whole stage. They replace what decoding said of the same values.
func (l *loader) lintStage(n *yamlfile.Node, decoding Problems) Problems {
	if n.Word("type") != dqStage {
		return decoding
	}
	var problems Problems
	if n.Get("schema_ref") == nil {
		problems = append(problems, n.Problem("DQ.SCHEMA_REF_REQUIRED: the stage has no schema_ref", "name its contract, as in schema_ref: contracts/orders@v1.3"))
	}
	sample := n.Get("dq").Get("sample")
	if sample == nil {
		if n.Get("sample") == nil {
			l.warn(n.Problem("DQ.SAMPLE_DEFINED: the stage has no dq.sample, so every gate reads all rows", ""))
		}
		return append(problems, decoding...)
	}
	if rows, err := strconv.ParseInt(strings.ReplaceAll(sample.Word("rows"), "_", ""), 10, 64); err != nil || rows <= 0 {
		problems = append(problems, sample.Nearest("rows").Problem("DQ.SAMPLE_DEFINED: a sample needs rows, a whole number above 0", ""))
	}
	if strategies := []string{"head", "random", "stratified"}; !slices.Contains(strategies, sample.Word("strategy")) {
		problems = append(problems, sample.Nearest("strategy").Problem("DQ.SAMPLE_DEFINED: a sample needs a strategy: head, random or stratified", ""))
	}
	return append(problems, slices.DeleteFunc(decoding, func(p yamlfile.Problem) bool {
		return p.Position != n.Position() && slices.ContainsFunc(problems, func(lint yamlfile.Problem) bool { return lint.Position == p.Position })
	})...)
}

// loadGate translates a gate into a rule, and applies the lint rules that concern it.
func (l *loader) loadGate(d draft, n *yamlfile.Node) {
	if n == nil || n.Kind != yamlfile.Mapping {
		l.loadRule(d, n)
		return
	}
	n = l.translateLevel(n)
	ok := true
	switch n.Word("kind") {
	case "range":
		ok = l.lintRangeUnit(n, d.Contract)
	case "drift":
		n, ok = l.translateDrift(n)
	case "leakage":
		ok = l.lintPolicy(n)
	case "enum":
		if n.Word("unknown") == "map-to-other" {
			n = n.With("unknown", n.Get("unknown").WithText("other"))
		}
	}
	if ok {
		l.loadRule(d, n, &gateKeys{})
	}
}

func (l *loader) translateLevel(n *yamlfile.Node) *yamlfile.Node {
	level := n.Get("level")
	if level == nil {
		return n
	}
	strength, allowed := map[string]string{"block": "strong", "warn": "weak"}[n.Word("level")]
	switch {
	case !allowed:
		l.report(level.Problem("DQ.LEVEL_ALLOWED: level is block or warn", ""))
		return n.With("level", nil)
	case n.Get("strength") != nil:
		l.report(level.Problem("`level` and `strength` are both given", "keep one of them"))
	}
	return n.With("strength", level.WithText(strength))
}

func (l *loader) lintRangeUnit(n *yamlfile.Node, contract *rule.Contract) bool {
	if given := n.Get("unit"); given != nil {
		_, err := unit.Parse(given.Text)
		return err == nil || l.report(given.Problem("DQ.RANGE_UNIT_SI: "+err.Error(), ""))
	}
	limits := n.Word("rule")
	unitFollows := strings.TrimRight(limits, "0123456789.)] ") == limits && strings.ContainsAny(limits, " ])")
	column := contract.Column(n.Word("col"))
	isTime := column != nil && (column.Type == "date" || strings.HasPrefix(string(column.Type), "time"))
	if !unitFollows && !isTime {
		l.report(n.Problem("DQ.RANGE_UNIT_SI: the range has no unit", `add one, as in unit: W; a pure number has unit: "1"`))
	}
	return true
}

// translateDrift turns metric: "psi<=0.2" into a measure and the limit above which it fails.
func (l *loader) translateDrift(n *yamlfile.Node) (*yamlfile.Node, bool) {
	metric := n.Get("metric")
	own := n.Get("measure") != nil || n.Get("fail") != nil
	switch {
	case metric == nil && (own || n.Get("warn") != nil):
		return n, true
	case metric == nil:
		l.warn(n.Problem("DQ.DRIFT_THRESHOLDS: the gate has no metric, so it warns above a PSI of "+psiWarn+" and fails above "+psiFail, ""))
		return n.With("measure", n.WithText("psi")).With("warn", n.WithText(psiWarn)).With("fail", n.WithText(psiFail)), true
	case own:
		return n, l.report(metric.Problem("`metric` already gives the measure and its limit", "remove `measure` and `fail`"))
	}
	measure, limit, _ := strings.Cut(strings.NewReplacer(" ", "", "≤", "<=").Replace(n.Word("metric")), "<=")
	value, err := strconv.ParseFloat(limit, 64)
	if err != nil {
		return n, l.report(metric.Problem("DQ.DRIFT_THRESHOLDS: metric is a measure and its limit", `write it as in "psi<=0.2"`))
	}
	if most, _ := strconv.ParseFloat(psiFail, 64); measure == "psi" && (value <= 0 || value > most) {
		l.warn(metric.Problem("DQ.DRIFT_THRESHOLDS: a limit for PSI lies above 0 and at most at "+psiFail, "the usual one is "+psiWarn))
	}
	return n.With("metric", nil).With("measure", metric.WithText(measure)).With("fail", metric.WithText(limit)), true
}

func (l *loader) lintPolicy(n *yamlfile.Node) bool {
	const message = "DQ.LEAKAGE_POLICY: policy lists per-object, per-timewindow or per-scene"
	policies := n.Get("policy").Elements()
	if len(policies) == 0 {
		return l.report(n.Nearest("policy").Problem(message, ""))
	}
	var problems Problems
	for _, policy := range policies {
		if !slices.Contains(leakagePolicies(), strings.ToLower(policy.Text)) {
			problems = append(problems, policy.Problem(message, yamlfile.Suggest(policy.Text, leakagePolicies())))
		}
	}
	return l.report(problems...)
}
