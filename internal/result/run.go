// Package result is the record of a run: what reports print, alerts quote and the history stores.
package result

import "time"

// Verdict says whether downstream tasks may run.
type Verdict string

// The verdicts of a run or of one partition.
const (
	Passed     Verdict = "passed"
	Warned     Verdict = "warned"
	Blocked    Verdict = "blocked"
	Errored    Verdict = "errored"
	NodeFailed Verdict = "node_failed"
)

// Lets reports whether downstream tasks may run.
func (v Verdict) Lets() bool { return v == Passed || v == Warned }

// Trigger is why a run started.
type Trigger string

// The triggers.
const (
	Scheduled Trigger = "scheduled"
	Backfill  Trigger = "backfill"
	Test      Trigger = "test"
	Manual    Trigger = "manual"
)

// Triggers lists every trigger.
var Triggers = []Trigger{Scheduled, Backfill, Test, Manual}

// Run is one pass of the gate over some tables and partitions.
type Run struct {
	ID             string    `json:"run_id"`
	Verdict        Verdict   `json:"verdict"`
	Node           string    `json:"node"`
	Trigger        Trigger   `json:"trigger"`
	SchedulerRunID string    `json:"scheduler_run_id,omitempty"`
	ScheduledAt    time.Time `json:"scheduled_at"`
	StartedAt      time.Time `json:"started_at"`
	Seconds        float64   `json:"seconds"`
	// Command is the wrapped command, if there was one.
	Command *Command `json:"command,omitempty"`
	// Error is a failure outside any table, such as a run that could not be recorded.
	Error   string   `json:"error,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Tables  []Table  `json:"tables"`
	Domains []Domain `json:"domains,omitempty"`
}

// Command is the outcome of a wrapped command. Its arguments may hold secrets and are not kept.
type Command struct {
	Program  string  `json:"program"`
	ExitCode int     `json:"exit_code"`
	Seconds  float64 `json:"seconds"`
}

// Table is one partition of one table within a run.
type Table struct {
	Name   string `json:"table"`
	Source string `json:"source,omitempty"`
	// Partition is a label such as ds=2027-01-02. Without partitions it is the day or hour of the scheduled time.
	Partition string `json:"partition"`
	// Unpartitioned tables are checked whole.
	Unpartitioned bool `json:"unpartitioned,omitempty"`
	// Period is when the partition's span begins; it orders partitions.
	Period      time.Time `json:"period"`
	ScheduledAt time.Time `json:"scheduled_at"`
	Verdict     Verdict   `json:"verdict"`
	// Rows is nil when the partition could not be read.
	Rows    *int64   `json:"rows"`
	QScore  *float64 `json:"q_score"`
	Fields  []Field  `json:"fields,omitempty"`
	Domain  string   `json:"domain,omitempty"`
	Weight  float64  `json:"weight,omitempty"`
	Queries int      `json:"queries"`
	Seconds float64  `json:"seconds"`
	// Partial is set when only some rules ran; such a run says nothing of the partition's status.
	Partial bool   `json:"partial,omitempty"`
	OnFail  OnFail `json:"on_fail,omitempty"`
	// Approval is set when a recorded approval let this outcome through.
	Approval *Approval `json:"approval,omitempty"`
	// LastGood names the newest good partition or tag before a blocked one.
	LastGood   string      `json:"last_good,omitempty"`
	Exports    []Export    `json:"exports,omitempty"`
	Notes      []string    `json:"notes,omitempty"`
	Statements []Statement `json:"statements,omitempty"`
	Results    []Result    `json:"results"`
}

// OnFail is what a block does.
type OnFail string

// The values of on_fail.
const (
	OnFailBlock      OnFail = "block"
	OnFailQuarantine OnFail = "quarantine"
	OnFailSkip       OnFail = "skip"
)

// Statement is one query sent to the engine.
type Statement struct {
	SQL     string  `json:"sql"`
	Seconds float64 `json:"seconds"`
	Rows    int     `json:"rows"`
}

// Export is a file of quarantined or clean rows.
type Export struct {
	// Kind is "quarantine" or "clean".
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Rows   int64  `json:"rows"`
	SHA256 string `json:"sha256"`
}

// Approval lets one outcome of a partition through.
type Approval struct {
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason"`
	Rebase bool      `json:"rebase,omitempty"`
}
