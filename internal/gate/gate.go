// Package gate takes one run from its request to its verdict. The command line and the server both call it.
package gate

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"dqgate/internal/config"
	"dqgate/internal/history"
	"dqgate/internal/result"
	"dqgate/internal/scan"
)

// defaultConcurrency is how many tables are checked at once.
const defaultConcurrency = 4

// Gate checks one project's tables. It is safe for concurrent use.
type Gate struct {
	Project *config.Project
	// History is opened by the caller: with history.OpenExisting where nothing is to be recorded.
	History *history.Store
	// Progress, if set, hears how many of a run's partitions have been checked.
	Progress func(done, total int)
}

// Request says what to check.
type Request struct {
	// Tables, Node and Rules narrow the run. Tables and Rules take globs.
	Tables []string
	Node   string
	Rules  []string

	// At is the scheduled time as typed, and Partition a label in its place. With neither it is now.
	At, Partition string
	// Last is how many partitions to check, ending at the selected one.
	Last int
	// From and To are the first and last dates of a backfill.
	From, To string

	Trigger        result.Trigger
	SchedulerRunID string
	// Test includes disabled rules, heeds no approval, records nothing and alerts nobody.
	Test bool
	// Samples is how many failing rows to show for each rule.
	Samples int
	// Remeasure reads baselines from their partitions, whatever the history holds.
	Remeasure   bool
	Concurrency int
	Export      Export
	// Command, if set, writes the partitions. They are checked only if it succeeds.
	Command func(ctx context.Context) result.Command
}

// Run checks, records and alerts. An error means that the request was wrong and nothing ran;
// whatever goes wrong later is in the run, whose verdict then does not let downstream tasks go on.
func (g *Gate) Run(ctx context.Context, request Request) (*result.Run, error) {
	run, jobs, pool, err := g.prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	defer g.finish(run)
	if request.Command != nil && !g.runCommand(ctx, run, jobs, request) {
		return run, nil
	}
	if request.From != "" {
		g.backfill(ctx, run, jobs, pool)
		return run, nil
	}
	var points []history.Point
	run.Tables, points = g.checkAll(ctx, jobs, pool, newCounter(jobs, g.Progress))
	pool.Close()
	if !request.Test {
		g.record(ctx, run, points)
	}
	return run, nil
}

// prepare resolves a request without touching the warehouse.
func (g *Gate) prepare(ctx context.Context, request Request) (*result.Run, []*job, *scan.Pool, error) {
	now := time.Now().In(g.Project.Zone)
	jobs, err := g.selectJobs(request, now)
	if err != nil {
		return nil, nil, nil, err
	}
	run := &result.Run{ID: newRunID(), Node: request.Node, Trigger: request.Trigger, SchedulerRunID: request.SchedulerRunID, StartedAt: now}
	pool := scan.NewPool(g.Project.DSN)
	for _, j := range jobs {
		if j.times, err = g.schedule(ctx, j.table, request, now); err != nil {
			return nil, nil, nil, err
		}
		if len(j.times) > 0 {
			j.newest = j.table.At(j.times[len(j.times)-1]).Start
		}
		if (request.Last > 1 || request.From != "") && !j.table.HasPast() {
			run.Notes = append(run.Notes, j.table.Label()+" has no partitions, so it has no past to replay or backfill")
		}
		for _, source := range j.table.Sources() {
			if err := pool.Check(source); err != nil {
				return nil, nil, nil, fmt.Errorf("%s: %s", j.table.Label(), g.Redact(err.Error()))
			}
		}
	}
	if jobs = slices.DeleteFunc(jobs, func(j *job) bool { return len(j.times) == 0 }); len(jobs) == 0 {
		return nil, nil, nil, fmt.Errorf("nothing to backfill: no selected table has a partition from %s to %s", request.From, request.To)
	}
	run.ScheduledAt = jobs[0].times[len(jobs[0].times)-1]
	return run, jobs, pool, nil
}

func newRunID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%x", id)
}

// finish settles what follows from the run's tables. It may be called again after a change.
func (g *Gate) finish(run *result.Run) {
	run.Seconds, run.Error = time.Since(run.StartedAt).Seconds(), g.Redact(run.Error)
	run.Rescore()
	run.Decide()
}

// checkAll checks the jobs' tables, a few at a time, and returns their partitions in order.
func (g *Gate) checkAll(ctx context.Context, jobs []*job, pool *scan.Pool, progress *counter) ([]result.Table, []history.Point) {
	tables, points := make([][]result.Table, len(jobs)), make([][]history.Point, len(jobs))
	var group errgroup.Group
	group.SetLimit(jobs[0].concurrency())
	for i, j := range jobs {
		group.Go(func() error {
			tables[i], points[i] = g.check(ctx, j, pool)
			progress.add(len(j.times))
			return nil
		})
	}
	_ = group.Wait()
	return slices.Concat(tables...), slices.Concat(points...)
}

// runCommand reports whether the command succeeded. Until its partitions are checked, their status holds downstream tasks.
func (g *Gate) runCommand(ctx context.Context, run *result.Run, jobs []*job, request Request) bool {
	for _, j := range jobs {
		for _, scheduled := range j.times {
			entry := j.entry(scheduled)
			entry.Verdict = result.NodeFailed
			run.Tables = append(run.Tables, entry)
			if err := g.History.BeginRewrite(ctx, entry.Name, entry.Partition, entry.Period); err != nil {
				run.Tables, run.Error = nil, "the command was not run, since the history cannot be written: "+err.Error()
				run.Notes = append(run.Notes, g.AlertNotStarted(ctx, request, run.Error)...)
				return false
			}
		}
	}
	run.Command = new(request.Command(ctx))
	if run.Command.ExitCode != 0 {
		g.record(ctx, run, nil)
		return false
	}
	// The rows that the command wrote are not from the future.
	for _, j := range jobs {
		j.now = time.Now()
	}
	return true
}
