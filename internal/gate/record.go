package gate

import (
	"context"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

// recordTimeout bounds the wait for a history that others hold. It outlasts an interrupt, so that the run is kept.
const recordTimeout = time.Minute

// record stores a run with its alerts, and then sends them.
func (g *Gate) record(ctx context.Context, run *result.Run, points []history.Point) {
	g.finish(run)
	pasts := g.pasts(ctx, run)
	g.store(ctx, run, points, g.owed(run, pasts))
	g.announce(ctx, run, pasts)
}

// store writes a run to the history, whole or not at all.
func (g *Gate) store(ctx context.Context, run *result.Run, points []history.Point, alerts []history.Alert) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	g.finish(run)
	if err := g.History.Record(ctx, run, points, alerts); err != nil {
		run.Error = "the run could not be recorded: " + err.Error()
		g.finish(run)
	}
}
