package gate

import (
	"context"
	"maps"
	"slices"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/history"
	"dqgate/internal/result"
)

// owed lists a run's alerts, one for each channel that has news.
func (g *Gate) owed(run *result.Run, pasts []alert.Past) (alerts []history.Alert) {
	digests := alert.Route(run, pasts, g.Project.Subscriptions)
	for _, channel := range slices.Sorted(maps.Keys(digests)) {
		alerts = append(alerts, history.Alert{Channel: channel, Payload: digests[channel].JSON()})
	}
	return alerts
}

// announce sends a run's alerts, even after an interrupt, and notes in the run those that did not get through.
// A run with an error of its own was not recorded, and neither were its alerts.
func (g *Gate) announce(ctx context.Context, run *result.Run, pasts []alert.Past) {
	if run.Error != "" {
		run.Notes = append(run.Notes, g.sendUnstored(ctx, run, pasts)...)
	} else {
		run.Notes = append(run.Notes, g.notes(g.deliverStored(context.WithoutCancel(ctx), runDeliveryTime))...)
	}
}

func (g *Gate) sendUnstored(ctx context.Context, run *result.Run, pasts []alert.Past) (notes []string) {
	alerts := g.owed(run, pasts)
	return g.notes(undelivered(alerts, g.sendAlerts(context.WithoutCancel(ctx), alerts, runDeliveryTime), "it is not stored, and is lost"))
}

// AlertNotStarted tells the subscribers of a request's tables why it could not begin. It needs no history,
// and returns a note for each alert that did not get through.
func (g *Gate) AlertNotStarted(ctx context.Context, request Request, cause string) (notes []string) {
	now := time.Now().In(g.Project.Zone)
	jobs, err := g.selectJobs(request, now)
	if err != nil {
		return nil // a request that selects no table has no subscribers
	}
	run := &result.Run{Node: request.Node, Trigger: request.Trigger, SchedulerRunID: request.SchedulerRunID, StartedAt: now, Error: cause}
	for _, j := range jobs {
		run.Tables = append(run.Tables, result.Table{Name: j.table.Label(), Verdict: result.Errored})
	}
	g.finish(run)
	return g.sendUnstored(ctx, run, make([]alert.Past, len(run.Tables)))
}

func (g *Gate) notes(problems []error) (notes []string) {
	for _, problem := range problems {
		notes = append(notes, g.Redact(problem.Error()))
	}
	return notes
}
