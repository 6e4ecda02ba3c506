package result

import "slices"

// The exit codes.
const (
	ExitOK         = 0
	ExitBlocked    = 1
	ExitUsage      = 2
	ExitErrored    = 3
	ExitNodeFailed = 4
	ExitSkip       = 99
)

// Decide sets the table's verdict from its results. An approval turns a block into a warning.
func (t *Table) Decide() {
	t.Verdict = Passed
	for _, r := range t.Results {
		switch {
		case r.Blocks() && t.Approval == nil && r.Status == Fail:
			t.Verdict = worse(t.Verdict, Blocked)
		case r.Blocks() && t.Approval == nil:
			t.Verdict = worse(t.Verdict, Errored)
		case r.Status.Troubled():
			t.Verdict = worse(t.Verdict, Warned)
		}
	}
}

// Decide sets the run's verdict from its tables.
func (r *Run) Decide() {
	r.Verdict = Passed
	if r.Error != "" {
		r.Verdict = Errored
	}
	for _, t := range r.Tables {
		r.Verdict = worse(r.Verdict, t.Verdict)
	}
}

var verdictOrder = []Verdict{Passed, Warned, Errored, Blocked, NodeFailed}

func worse(a, b Verdict) Verdict {
	if slices.Index(verdictOrder, b) > slices.Index(verdictOrder, a) {
		return b
	}
	return a
}

// ExitCode is the table's share of the run's exit code.
func (t *Table) ExitCode() int {
	switch {
	case t.Verdict.Lets():
		return ExitOK
	case t.Verdict == NodeFailed:
		return ExitNodeFailed
	case t.Verdict == Blocked && t.OnFail == OnFailSkip:
		return ExitSkip
	case t.Verdict == Blocked:
		return ExitBlocked
	default:
		return ExitErrored
	}
}

// ExitCode ranks a failed node over a block, a block over an error, and an error over a skip.
func (r *Run) ExitCode() int {
	seen := map[int]bool{ExitErrored: r.Error != ""}
	for i := range r.Tables {
		seen[r.Tables[i].ExitCode()] = true
	}
	for _, code := range []int{ExitNodeFailed, ExitBlocked, ExitErrored, ExitSkip} {
		if seen[code] {
			return code
		}
	}
	return ExitOK
}
