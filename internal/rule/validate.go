package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Complaint is a mistake that needs no connection to be seen.
type Complaint struct {
	// Key is where it lies, with nested keys joined by dots. Empty, or a key that is absent, means the mapping itself.
	Key, Message, Hint string
	// Warning marks a complaint that does not stop a run.
	Warning bool
}

// Validation collects the complaints about a table or one of its rules.
type Validation struct {
	Table      *Table
	Rule       *Rule
	complaints []Complaint
}

func (v *Validation) complain(key, hint, format string, args ...any) {
	v.complaints = append(v.complaints, Complaint{Key: key, Message: fmt.Sprintf(format, args...), Hint: hint})
}

func (v *Validation) warn(key, hint, format string, args ...any) {
	v.complaints = append(v.complaints, Complaint{Key: key, Message: fmt.Sprintf(format, args...), Hint: hint, Warning: true})
}

// Validate checks the table's own keys. Its Contract must be set first.
func (t *Table) Validate() []Complaint {
	v := &Validation{Table: t}
	switch {
	case t.Table.IsZero() && t.Query.IsZero():
		v.complain("", "add `table: NAME`, or `query: SELECT …` with a `name`", "the file does not say what to check")
	case !t.Table.IsZero() && !t.Query.IsZero():
		v.complain("query", "keep one of them", "`table` and `query` are both given")
	case !t.Query.IsZero() && t.Name == "":
		v.complain("query", "add `name: NAME`; results and history are kept under it", "a query needs a name")
	}
	if cycle, ok := t.Partition.Cycle(); ok && t.CycleName != "" && t.CycleName != cycle {
		v.complain("cycle", "remove `cycle`", "the partition expression already sets the cycle to %s", cycle)
	}
	v.checkOneCycle()
	for _, warning := range t.Partition.Warnings() {
		v.warn("partition", "", "%s", warning)
	}
	if t.Retries != nil && *t.Retries < 0 {
		v.complain("retries", "", "retries cannot be negative")
	}
	if t.Timeout < 0 {
		v.complain("timeout", "", "the time-out cannot be negative")
	}
	if alpha := t.Significance.Alpha; alpha < 0 || alpha >= 1 {
		v.complain("significance.alpha", "the usual level is 0.05", "alpha must lie between 0 and 1")
	}
	if t.Sample != nil && t.Sample.Rows <= 0 {
		v.complain("sample.rows", "", "a sample needs at least one row")
	}
	if t.Sample != nil && t.Sample.Strategy == stratifiedStrategy && t.Sample.By == "" &&
		len(t.Contract.Role("stratum")) == 0 && (t.Contract != nil || t.SchemaRef == "") {
		v.complain("sample.strategy", "add `by: COLUMN`, or give a column `role: stratum` in the contract", "a stratified sample needs a column of strata")
	}
	v.checkCSV("csv", t.CSV)
	v.checkWeight(t.Weight)
	return v.complaints
}

// checkOneCycle refuses to guess between a month's table and a day's filter: runs within one cycle share a status.
func (v *Validation) checkOneCycle() {
	t := v.Table
	_, partitioned := t.Partition.Cycle()
	if filter, varies := t.Where.Cycle(); varies && !partitioned && t.CycleName == "" && filter != t.Cycle() {
		v.complain("where", fmt.Sprintf("say how often it is checked, with `cycle: %s` or `cycle: %s`", filter, t.Cycle()),
			"the table changes by the %s, and `where` by the %s", t.Cycle(), filter)
	}
}

// Validate checks the rule's keys, and those of its kind, within its table.
func (r *Rule) Validate(t *Table) []Complaint {
	v := &Validation{Table: t, Rule: r}
	if len(r.Col) > 0 && len(r.Cols) > 0 {
		v.complain("cols", "put every column in `cols`", "`col` and `cols` are both given")
	}
	if !r.Partition.IsZero() && !r.Partition.None() {
		v.complain("partition", "write `partition: none` to check the whole table, or narrow the rows with `where`",
			"a rule cannot have a partition of its own")
	}
	if r.EscalateAfter < 0 {
		v.complain("escalate_after", "", "escalate_after counts warnings, so it cannot be negative")
	}
	if r.ID == NotEmptyID {
		v.complain("id", "choose another id", "%s is the id of a built-in rule", NotEmptyID)
	}
	for _, key := range r.keys() {
		if len(key) == 0 || slices.Contains(key, "") {
			v.complain(v.columnsKey(), "", "a column's name is empty")
		}
	}
	v.checkWeight(r.Weight)
	r.Kind.Validate(v)
	return v.complaints
}

func (v *Validation) checkWeight(weight *float64) {
	if w := weightOf(weight); !(w >= 0 && w <= 1e12) {
		v.complain("weight", "", "a weight is a number from 0 up")
	}
}

func (v *Validation) checkCSV(key string, options map[string][]string) {
	for name := range options {
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" {
			v.complain(key, "options are words such as nullstr, delim and skip", "%q is not an option of the CSV reader", name)
		}
	}
}

func (v *Validation) columnsKey() string {
	if len(v.Rule.Col) > 0 {
		return "col"
	}
	return "cols"
}

// needKeys asks for columns or composite keys.
func (v *Validation) needKeys() {
	if len(v.Rule.keys()) == 0 {
		v.complain("", "add `col: NAME` or `cols: [A, B]`", "a %s rule needs a column", v.Rule.KindName)
	}
}

// needColumns asks for single columns.
func (v *Validation) needColumns() {
	v.needKeys()
	v.refuseComposite()
}

func (v *Validation) refuseComposite() {
	if slices.ContainsFunc(v.Rule.keys(), func(key []string) bool { return len(key) > 1 }) {
		v.complain(v.columnsKey(), "write [a, b], without the inner list", "a %s rule checks one column at a time", v.Rule.KindName)
	}
}

func (v *Validation) refuseColumns() {
	if len(v.Rule.keys()) > 0 {
		v.complain(v.columnsKey(), "remove it", "a %s rule takes no column", v.Rule.KindName)
	}
}

// Globs reports whether the name matches the pattern, whatever the letter case. Only * and ? are special.
func Globs(pattern, name string) bool {
	escape := strings.NewReplacer(`\`, `\\`, `[`, `\[`, "/", "\x00")
	matched, _ := path.Match(escape.Replace(strings.ToLower(pattern)), strings.ReplaceAll(strings.ToLower(name), "/", "\x00"))
	return matched
}

func isGlob(name string) bool { return strings.ContainsAny(name, "*?") }
