package gate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/quarantine"
	"dqgate/internal/result"
	"dqgate/internal/rule"
	"dqgate/internal/scan"
)

// exportID is the id, and the kind, of the strong result that says that an export failed.
const exportID = "export"

// Export says how rows are exported.
type Export struct {
	// Dir is where files go. Without it they go beside the history, and a test run writes none.
	Dir    string
	Format quarantine.Format
	// Clean asks for the rows that are not quarantined too.
	Clean bool
}

// exported is what became of one partition's rows.
type exported struct {
	files []result.Export
	notes []string
	err   error
}

// addTo records the export. One that failed holds downstream tasks, which may be about to read its file.
func (e exported) addTo(t *result.Table) {
	t.Exports, t.Notes = e.files, append(t.Notes, e.notes...)
	if e.err != nil {
		t.Results = append(t.Results, result.Result{ID: exportID, Kind: exportID, Strength: result.Strong, Status: result.Error,
			Message: "the rows could not be exported: " + e.err.Error()})
	}
}

// export writes the files of a finished attempt, while its snapshot lasts. It returns an error only where
// another try is allowed and may help, and then leaves no file.
func (g *Gate) export(a *attempt, mayRetry bool) error {
	for _, t := range a.turns {
		t.exported = g.exportTurn(a, t)
		switch err := t.exported.err; {
		case err != nil && a.ctx.Err() != nil:
			t.exported.err = errors.New("the run timed out, or was interrupted")
		case mayRetry && (scan.Transient(err) || errors.Is(err, plan.ErrChanged)):
			for _, earlier := range a.turns {
				quarantine.Remove(earlier.exported.files)
				earlier.exported = exported{}
			}
			return err
		}
	}
	return nil
}

func (g *Gate) exportTurn(a *attempt, t *turn) (e exported) {
	options, isolates := a.request.Export, a.table.OnFail == result.OnFailQuarantine
	declared := slices.ContainsFunc(a.table.Outputs, func(name string) bool { return rule.Globs("*clean*", name) })
	if !isolates && !options.Clean && !declared || a.request.Test && options.Dir == "" {
		return e
	}
	table := a.report(t)
	g.conclude(a.ctx, a.job, &table)
	blocked := isolates && table.Verdict == result.Blocked
	// A stage's output is not copied to the default folder on every good day.
	clean := options.Clean || declared && (options.Dir != "" || blocked)
	if reason := a.notClean(t, table); clean && reason != "" {
		clean, e.notes = false, append(e.notes, "no clean rows are exported: "+reason)
	}
	causes := t.causes()
	if clean || blocked && slices.ContainsFunc(causes, func(c quarantine.Cause) bool { return c.Blocks }) {
		source := func(q measure.Query, visit func([]any) error) error {
			return a.scanner.Each(a.ctx, a.table.Source, q, visit)
		}
		var notes []string
		e.files, notes, e.err = quarantine.Write(source,
			quarantine.Partition{Slice: t.view.Slice, Columns: t.view.Columns, Rows: *t.rows, Causes: causes, Clean: clean},
			quarantine.Destination{Dir: g.exportDir(options), Table: table.Name, Partition: table.Partition, Format: options.Format})
		e.notes = append(e.notes, notes...)
	}
	if blocked && e.err == nil && !slices.ContainsFunc(e.files, func(f result.Export) bool { return f.Kind == quarantine.KindQuarantine }) {
		e.notes = append(e.notes, "nothing is quarantined: the rules that failed blame no single row of this partition")
	}
	return e
}

func (g *Gate) exportDir(options Export) string {
	switch {
	case options.Dir != "":
		// The history outlasts the working directory.
		dir, _ := filepath.Abs(options.Dir)
		return cmp.Or(dir, options.Dir)
	case filepath.IsAbs(g.Project.History):
		return filepath.Dir(g.Project.History)
	default:
		return filepath.Join(g.Project.Dir, ".dqgate")
	}
}

// notClean says why the rows that break no rule still cannot be called clean, or is empty.
func (a *attempt) notClean(t *turn, table result.Table) string {
	for _, r := range table.Results {
		if r.Blocks() && r.Status == result.Error {
			return r.ID + " could not be checked"
		}
	}
	switch {
	case table.Partial:
		return "only some of the rules ran"
	case t.view == nil:
		return "the partition has no files"
	case table.Verdict.Lets():
		return ""
	case *t.rows == 0:
		return "the partition has no rows"
	case table.OnFail != result.OnFailQuarantine:
		return "the partition is blocked, and on_fail is not quarantine"
	}
	for _, f := range slices.Concat(t.findings...) {
		// Of a contract's differences, those without a count of rows concern a whole column.
		ofColumn := slices.ContainsFunc(f.Result.Groups, func(g result.Group) bool { return g.Status == result.Fail && g.Value == nil })
		if f.Result.Blocks() && (f.Failing.IsZero() || ofColumn) {
			return f.Result.ID + " fails the partition as a whole"
		}
	}
	return ""
}

// causes are the rules that some rows break, whether or not they are enough to fail the rule.
func (t *turn) causes() (causes []quarantine.Cause) {
	for _, findings := range t.findings {
		for _, f := range findings {
			if f.Failing.IsZero() || f.Result.Value == nil || *f.Result.Value == 0 {
				continue
			}
			cause := quarantine.Cause{Name: f.Result.ID, Failing: f.Failing, Blocks: f.Result.Blocks(), WholeTable: f.Slice.Key() != t.view.Slice.Key()}
			if len(findings) > 1 {
				cause.Name = fmt.Sprintf("%s(%s)", cause.Name, strings.TrimSpace(f.Result.Metric+" "+f.Result.Column))
			}
			if f.Result.Unit == result.Rows && !cause.WholeTable {
				cause.Rows = new(int64(*f.Result.Value))
			}
			causes = append(causes, cause)
		}
	}
	return causes
}
