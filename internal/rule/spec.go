// Package rule defines the rule kinds. A kind asks for measures and judges their values; it knows no
// engine and does no I/O of its own.
package rule

import (
	"maps"
	"slices"
	"strings"

	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Kind is the keys and the judgement of one kind of rule. A rule's mapping is decoded into both its
// Rule and its Kind.
type Kind interface {
	// Validate reports what can be known without a connection.
	Validate(v *Validation)
	// Judge makes one check for each result. It is run again after each round of queries.
	Judge(t *Turn)
}

var kinds = map[string]func() Kind{
	"not_null":     func() Kind { return &NotNull{} },
	"unique":       func() Kind { return &Unique{} },
	"primary_key":  func() Kind { return &PrimaryKey{} },
	"range":        func() Kind { return &Range{} },
	"enum":         func() Kind { return &Enum{} },
	"pattern":      func() Kind { return &Pattern{} },
	"length":       func() Kind { return &Length{} },
	"condition":    func() Kind { return &Condition{} },
	"reference":    func() Kind { return &Reference{} },
	"timely":       func() Kind { return &Timely{} },
	"fixed":        func() Kind { return &Fixed{} },
	"distribution": func() Kind { return &Distribution{} },
	"freshness":    func() Kind { return &Freshness{} },
	"volatility":   func() Kind { return &Volatility{} },
	"difference":   func() Kind { return &Difference{} },
	"dynamic":      func() Kind { return &Dynamic{} },
	"drift":        func() Kind { return &Drift{} },
	"reconcile":    func() Kind { return &Reconcile{} },
	"schema":       func() Kind { return &Schema{} },
	"leakage":      func() Kind { return &Leakage{} },
	"q_score":      func() Kind { return &QScore{} },
}

// KindNames lists the kinds in order.
func KindNames() []string { return slices.Sorted(maps.Keys(kinds)) }

// NewKind returns a pointer to an empty struct of the kind's keys, or nil for an unknown name.
func NewKind(name string) Kind {
	if build, ok := kinds[name]; ok {
		return build()
	}
	return nil
}

// Rule holds the keys that every kind has.
type Rule struct {
	ID            string             `yaml:"id" doc:"The rule's name in results. Derived from its kind and columns when absent."`
	KindName      string             `yaml:"kind" required:"true" doc:"What the rule checks."`
	Col           [][]string         `yaml:"col" doc:"A column's name, or a glob."`
	Cols          [][]string         `yaml:"cols" doc:"Names or globs, with one result for each column. An inner list is one composite key."`
	Strength      result.Strength    `yaml:"strength" enum:"strong,weak" doc:"Only a strong rule blocks. The default is strong, but weak for drift and dynamic."`
	Partition     partition.Spec     `yaml:"partition" doc:"none checks the whole table."`
	Where         partition.Template `yaml:"where" doc:"A SQL condition that narrows the rows checked."`
	Enabled       *bool              `yaml:"enabled" doc:"With false, only dqgate test runs the rule."`
	Weight        *float64           `yaml:"weight" doc:"The rule's weight in q_score. The default is 1."`
	EscalateAfter int                `yaml:"escalate_after" doc:"Turns the Kth warning in a row into a fail."`
	Description   string             `yaml:"description" doc:"Shown with the result."`

	// Kind is set by the loader.
	Kind Kind `yaml:"-"`
}

// Active reports whether a run, and not only a test, includes the rule.
func (r *Rule) Active() bool { return r.Enabled == nil || *r.Enabled }

// keys are the columns and composite keys as typed, before globs are expanded.
func (r *Rule) keys() [][]string { return slices.Concat(r.Col, r.Cols) }

// estimate is a kind whose verdict is statistical, and which is therefore weak by default.
type estimate interface{ estimates() }

// titled is a kind whose subject is not, or not only, its columns.
type titled interface{ title() string }

// Complete fills in the ID and the strength where the file left them out.
func (r *Rule) Complete() {
	if _, weak := r.Kind.(estimate); r.Strength == "" && weak {
		r.Strength = result.Weak
	} else if r.Strength == "" {
		r.Strength = result.Strong
	}
	if r.ID != "" {
		return
	}
	words := []string{r.KindName}
	if kind, ok := r.Kind.(titled); ok {
		words = append(words, kind.title())
	}
	words = append(words, slices.Concat(r.keys()...)...)
	r.ID = strings.Join(strings.FieldsFunc(strings.Join(words, " "), func(c rune) bool {
		return strings.ContainsRune(" (),", c)
	}), "_")
}

func weightOf(weight *float64) float64 {
	if weight == nil {
		return 1
	}
	return *weight
}
