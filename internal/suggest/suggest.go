// Package suggest writes a project for tables that have no rules yet. It profiles each table inside the engine,
// proposes rules, and replays them through the gate to set limits that normal days keep.
package suggest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/partition"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/scan"
)

// Suggestion is one table's rule file, and how it fared on the past.
type Suggestion struct {
	Table string `json:"table"`
	File  string `json:"file"`
	// Partition and Cycle are empty for a table that is checked whole.
	Partition string          `json:"partition"`
	Cycle     partition.Cycle `json:"cycle,omitempty"`
	// Rows is the usual size of a partition.
	Rows  int64     `json:"rows"`
	Rules int       `json:"rules"`
	Found []Finding `json:"found"`
	// Replayed partitions run from First to Last. At is the scheduled time of the last.
	Replayed int       `json:"replayed"`
	First    string    `json:"first"`
	Last     string    `json:"last"`
	At       time.Time `json:"at"`
	// Incidents are the replayed partitions that the rules would not have passed quietly.
	Incidents []Incident `json:"incidents"`
	Notes     []string   `json:"notes,omitempty"`
}

// Finding lists the columns that have rules of one topic.
type Finding struct {
	Topic   string   `json:"topic"`
	Columns []string `json:"columns"`
}

// Incident is a past partition's verdict, and its gravest result.
type Incident struct {
	Partition string         `json:"partition"`
	Verdict   result.Verdict `json:"verdict"`
	Rule      string         `json:"rule"`
	Column    string         `json:"column"`
	Message   string         `json:"message"`
}

// ErrEmpty says that a table has no rows to learn from.
var ErrEmpty = errors.New("it has no rows to learn from")

// Suggest profiles a table and writes its rule file, and the project's own files where they are missing.
func (w *Workspace) Suggest(ctx context.Context, t Target) (*Suggestion, error) {
	s, text, err := w.draft(ctx, t)
	if errors.Is(err, ErrEmpty) {
		return nil, err
	} else if err != nil {
		return nil, errors.New(w.redact(err.Error()))
	}
	return s, w.save(t.path, text)
}

func (w *Workspace) draft(ctx context.Context, t Target) (*Suggestion, string, error) {
	f, err := w.profile(ctx, t)
	if err != nil {
		return nil, "", err
	}
	head := t.keys + f.renderKeys() + "\n"
	candidates := f.propose()
	trial, _, err := w.replay(ctx, t, f, head+renderApart(candidates))
	if err != nil {
		return nil, "", err
	}
	s := &Suggestion{Table: t.Name, File: w.display(t.path), Rows: int64(f.usualRows()), At: f.last().scheduled, Incidents: []Incident{}}
	candidates, s.Notes = choose(candidates, trial)
	text := head + renderRules(candidates)
	run, rules, err := w.replay(ctx, t, f, text)
	if err != nil {
		return nil, "", err
	}
	s.Rules = rules
	s.describe(f, candidates, run)
	origin := fmt.Sprintf("# Suggested by dqgate init from %s, and yours to edit.\n", report.Plural(s.Rows, "row"))
	if s.Partition != "" {
		origin = fmt.Sprintf("# Suggested by dqgate init from %s up to %s, and yours to edit.\n",
			report.Plural(s.Replayed, "partition"), f.last().start.Format(time.DateOnly))
	}
	return s, w.editorLine(t.path) + origin + "# `warn` and `fail` are how many rows may break a rule. With neither, one row blocks.\n" + text, nil
}

func (w *Workspace) profile(ctx context.Context, t Target) (*profile, error) {
	project, err := w.load(t.path, t.keys+"rules: [{kind: schema}]")
	if err != nil {
		return nil, err
	}
	pool := scan.NewPool(project.DSN)
	defer pool.Close()
	p := &probe{ctx: ctx, pool: pool, table: *project.Tables[0], scanner: pool.Scanner(w.zone)}
	defer p.scanner.Close()
	if p.relation, err = p.scanner.Describe(ctx, p.table.Source, p.table.Relation(w.scheduled)); err != nil {
		return nil, err
	}
	var c *calendar
	switch spec := w.options.Partition; {
	case spec.IsZero():
		c, err = p.findCalendar(w.scheduled, w.options.At != "")
	case spec.None():
		c, err = p.wholeCalendar(w.scheduled)
	default:
		p.table.Partition = spec
		if c, err = p.count(&p.table, w.scheduled); err == nil && len(c.periods) == 0 {
			return nil, fmt.Errorf("%w in the %d partitions up to %s; choose an earlier time with --at", ErrEmpty, counted[p.table.Cycle()], p.table.At(w.scheduled).Label)
		} else if err == nil {
			c.fits(true)
		}
	}
	if err != nil {
		return nil, err
	}
	if c.last().rows == 0 {
		return nil, ErrEmpty
	}
	return p.profile(c)
}

// replay is a test run of a rule file over the profile's partitions, on an empty history. It also counts the rules.
func (w *Workspace) replay(ctx context.Context, t Target, f *profile, text string) (*result.Run, int, error) {
	project, err := w.load(t.path, text)
	if err != nil {
		return nil, 0, err
	}
	store, err := history.OpenEmpty(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = store.Close() }()
	g := gate.Gate{Project: project, History: store}
	run, err := g.Run(ctx, gate.Request{Test: true, Trigger: result.Test, At: f.last().scheduled.Format(time.RFC3339), Last: len(f.recent)})
	if err != nil {
		return nil, 0, err
	}
	// An engine that went away is no reason to drop rules.
	last := run.Tables[len(run.Tables)-1]
	if !slices.ContainsFunc(last.Results, func(r result.Result) bool { return r.Status != result.Error && r.Kind != "schema" }) {
		return nil, 0, errors.New(last.Results[len(last.Results)-1].Message)
	}
	return run, len(project.Tables[0].Rules), ctx.Err()
}

// choose tunes the candidates by their trial, and keeps those that suit the table, with one key at most.
func choose(candidates []*candidate, trial *result.Run) (kept []*candidate, notes []string) {
	past := map[string][]result.Result{}
	for _, table := range trial.Tables {
		for _, r := range table.Results {
			past[r.ID] = append(past[r.ID], r)
		}
	}
	var key *candidate
	for i, c := range candidates {
		results := past[strconv.Itoa(i)]
		if at := slices.IndexFunc(results, func(r result.Result) bool { return r.Status == result.Error }); at >= 0 {
			notes = append(notes, fmt.Sprintf("left out a %s rule that could not be checked: %s", c.kind, results[at].Message))
			continue
		}
		isKey := c.kind == "primary_key"
		inKey := c.kind == "not_null" && key != nil && key.limits == nil && slices.Contains(key.columns, c.columns[0])
		if inKey || isKey && key != nil || c.tune != nil && !c.tune(c, results) {
			continue
		}
		if kept = append(kept, c); isKey {
			key = c
		}
	}
	return kept, notes
}

func (s *Suggestion) describe(f *profile, candidates []*candidate, run *result.Run) {
	if f.table.HasPast() {
		s.Partition, s.Cycle = f.table.Partition.String(), f.table.Cycle()
	}
	if len(f.columns) == mostColumns && len(f.rest) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("only the first %d columns were profiled; the others are checked for NULLs alone", mostColumns))
	}
	for _, t := range topics {
		if rules := about(t, candidates); len(rules) > 0 {
			finding := Finding{Topic: t.label, Columns: []string{}}
			for _, c := range rules {
				finding.Columns = append(finding.Columns, c.columns...)
			}
			s.Found = append(s.Found, finding)
		}
	}
	s.Replayed, s.First, s.Last = len(run.Tables), run.Tables[0].Partition, run.Tables[len(run.Tables)-1].Partition
	gravity := func(r result.Result) int {
		if r.Blocks() {
			return 2 * r.Status.Severity()
		}
		return r.Status.Severity()
	}
	for _, table := range run.Tables {
		if table.Verdict != result.Passed {
			worst := slices.MaxFunc(table.Results, func(a, b result.Result) int { return cmp.Compare(gravity(a), gravity(b)) })
			s.Incidents = append(s.Incidents, Incident{table.Partition, table.Verdict, worst.ID, worst.Column, worst.Message})
		}
	}
}
