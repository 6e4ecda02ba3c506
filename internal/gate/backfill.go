package gate

import (
	"context"
	"fmt"
	"sync"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/history"
	"dqgate/internal/partition"
	"dqgate/internal/result"
	"dqgate/internal/scan"
)

// backfillBatch is how many partitions of a table are checked and recorded together: about a month's, or a week's hours.
func backfillBatch(cycle partition.Cycle) int {
	if cycle == partition.Hour {
		return 7 * 24
	}
	return 31
}

// backfill checks the partitions oldest first. Each batch is recorded as a run of its own, so an interrupt
// loses only the batch at hand. The whole is the summary, and has the last batch's id.
func (g *Gate) backfill(ctx context.Context, whole *result.Run, jobs []*job, pool *scan.Pool) {
	progress := newCounter(jobs, g.Progress)
	var pasts []alert.Past
	for len(jobs) > 0 {
		var batch, rest []*job
		for _, j := range jobs {
			size := min(backfillBatch(j.table.Cycle()), len(j.times))
			if batch = append(batch, j.during(j.times[:size])); size < len(j.times) {
				rest = append(rest, j.during(j.times[size:]))
			}
		}
		run := &result.Run{ID: newRunID(), Node: whole.Node, Trigger: whole.Trigger, SchedulerRunID: whole.SchedulerRunID,
			ScheduledAt: batch[0].times[len(batch[0].times)-1], StartedAt: time.Now().In(g.Project.Zone)}
		tables, points := g.checkAll(ctx, batch, pool, progress)
		if ctx.Err() != nil {
			// A second backfill would take what is recorded for old news, so it is told now.
			g.finish(whole)
			whole.Notes = append(whole.Notes, g.sendUnstored(ctx, whole, pasts)...)
			whole.Error = fmt.Sprintf("the backfill was interrupted after %d of %d partitions, which are recorded; it is safe to run it again",
				len(whole.Tables), progress.total)
			return
		}
		run.Tables, whole.ID, whole.Tables = tables, run.ID, append(whole.Tables, tables...)
		for _, past := range g.pasts(ctx, run) {
			pasts = append(pasts, alert.Past{Same: past.Same}) // the summary lists a partition whatever came before it
		}
		var summary []history.Alert
		if jobs = rest; len(jobs) == 0 {
			g.finish(whole)
			summary = g.owed(whole, pasts)
		}
		g.store(ctx, run, points, summary)
		if whole.Notes = append(whole.Notes, run.Notes...); run.Error != "" {
			whole.Error = run.Error
			g.finish(whole)
			break
		}
	}
	g.announce(ctx, whole, pasts)
}

// counter reports how many partitions have been checked.
type counter struct {
	mutex       sync.Mutex
	done, total int
	report      func(done, total int)
}

func newCounter(jobs []*job, report func(done, total int)) *counter {
	c := &counter{report: report}
	for _, j := range jobs {
		c.total += len(j.times)
	}
	c.add(0)
	return c
}

func (c *counter) add(partitions int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.done += partitions; c.report != nil {
		c.report(c.done, c.total)
	}
}
