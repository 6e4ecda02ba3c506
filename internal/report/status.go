package report

import (
	"io"
	"slices"
	"strings"

	"dqgate/internal/result"
)

// The standings that overtake a verdict, or stand in for one.
const (
	Approved  = "approved"
	Unchecked = "unchecked"
	Rewriting = "rewriting"
)

// Standing is what the history says of a partition. Its verdict allows for approvals, and its results are those in trouble.
type Standing struct {
	// Status is a verdict, or Approved, Unchecked or Rewriting.
	Status string `json:"status"`
	MayRun bool   `json:"may_run"`
	RunID  string `json:"run_id,omitempty"`
	result.Table
}

// Reason says why a partition has no verdict of its own, or why it has no results.
func (s Standing) Reason() string {
	switch s.Status {
	case Unchecked:
		return "no run of all its rules is recorded"
	case Rewriting:
		return "a command is writing it; if that run was killed, run the gate again"
	case string(result.NodeFailed):
		return "the command that writes it failed"
	default:
		return ""
	}
}

// StatusRun presents standings as a run, whose verdict and exit code are theirs together.
func StatusRun(standings []Standing) *result.Run {
	run := &result.Run{}
	for _, s := range standings {
		if reason := s.Reason(); reason != "" {
			s.Results = []result.Result{{ID: s.Status, Kind: "status", Strength: result.Strong, Status: result.Error, Message: reason}}
		}
		run.Tables = append(run.Tables, s.Table)
	}
	run.Decide()
	return run
}

// StatusJSON writes standings under their joint verdict.
func StatusJSON(w io.Writer, standings []Standing) error {
	verdict := StatusRun(standings).Verdict
	return JSONValue(w, struct {
		Verdict result.Verdict `json:"verdict"`
		MayRun  bool           `json:"may_run"`
		Tables  []Standing     `json:"tables"`
	}{verdict, verdict.Lets(), standings})
}

// StatusText writes each partition's standing in a few lines, and last whether downstream may run.
func StatusText(w io.Writer, standings []Standing, opts Options) error {
	p := newPage(opts)
	for _, s := range standings {
		heading := p.bold.Styled(Clean(s.Name)) + "  " + partitionName(s.Table) + "  " +
			slices.Concat(p.verdictStyle(s.Verdict), p.bold).Styled(verdictWord(result.Verdict(s.Status)))
		var facts []string
		if s.RunID != "" {
			facts = append(facts, "run "+Clean(s.RunID))
		}
		if s.QScore != nil {
			facts = append(facts, "q_score "+Score(s.QScore))
		}
		p.line(heading + "  " + p.dim.Styled(strings.Join(facts, " · ")))
		if reason := s.Reason(); reason != "" {
			p.wrap("  ", reason)
		}
		names := ruleNames(s.Table)
		for _, same := range byCause(s.Results) {
			p.wrap(p.status(same[0]), List(namesOf(same, names), p.most(5))+": "+message(same[0]))
		}
		p.details("  ", tableNotes(s.Table))
		p.gap()
	}
	run := StatusRun(standings)
	if run.Verdict == result.Errored && !slices.ContainsFunc(standings, func(s Standing) bool { return s.Status == string(result.Errored) }) {
		p.line(p.bold.Styled("Downstream must wait for a run of the gate."))
	} else {
		p.line(p.bold.Styled(Conclusion(run)))
	}
	return p.writeTo(w)
}

// Recorded writes a run from the history, under a line that says when and why it ran.
func Recorded(w io.Writer, run *result.Run, opts Options) error {
	p := newPage(opts)
	facts := []string{"started " + run.StartedAt.Format(timeLayout), "scheduled for " + run.ScheduledAt.Format(timeLayout), "trigger " + string(run.Trigger)}
	if run.Node != "" {
		facts = append(facts, "node "+run.Node)
	}
	if run.SchedulerRunID != "" {
		facts = append(facts, "scheduler's run "+run.SchedulerRunID)
	}
	p.wrap(p.bold.Styled("run "+Clean(run.ID))+"  ", Clean(strings.Join(facts, ", ")))
	p.gap()
	if len(byTable(run)) < len(run.Tables) && !opts.Verbose {
		p.summary(run)
	} else {
		p.Verbose = true
		p.run(run)
	}
	return p.writeTo(w)
}
