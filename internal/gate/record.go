package gate

import (
	"context"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

// recordTimeout bounds the wait for a history that others hold. It outlasts an interrupt, so that the run is kept.
const recordTimeout = time.Minute

// record stores a run, whole or not at all. News is what subscribers are told of: the run itself, the whole of
// a backfill with its last part, or nil.
func (g *Gate) record(ctx context.Context, run, news *result.Run, points []history.Point) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	g.finish(run)
	if err := g.History.Record(ctx, run, points, nil); err != nil {
		run.Error = "the run could not be recorded: " + err.Error()
		g.finish(run)
	}
}
