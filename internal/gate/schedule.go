package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"dqgate/internal/partition"
	"dqgate/internal/rule"
)

// maxPartitions is the most partitions of one table in a replay or backfill: over five years of hours.
const maxPartitions = 50_000

// ScheduledAt resolves --at or --partition for a table. With neither it is now.
func (g *Gate) ScheduledAt(ctx context.Context, t *rule.Table, at, label string, now time.Time) (time.Time, error) {
	switch {
	case at != "" && label != "":
		return time.Time{}, errors.New("--at and --partition both select the partition; give one of them")
	case at != "":
		scheduled, err := partition.ParseTime(at, t.Zone)
		if err != nil {
			return scheduled, fmt.Errorf("--at: %w", err)
		}
		return scheduled.In(t.Zone), nil
	case label != "":
		earliest, err := t.Earliest(label)
		if err != nil {
			return earliest, fmt.Errorf("--partition: %w", err)
		}
		return g.recordedOr(ctx, t, earliest), nil
	default:
		return now.In(t.Zone).Truncate(time.Second), nil
	}
}

// recordedOr prefers the time at which the same partition was scheduled before. A history that cannot be read
// does not stop the run here: recording it will.
func (g *Gate) recordedOr(ctx context.Context, t *rule.Table, scheduled time.Time) time.Time {
	label := t.At(scheduled).Label
	if recorded, ok, err := g.History.ScheduledAt(ctx, t.Label(), label); err == nil && ok && t.At(recorded).Label == label {
		return recorded.In(t.Zone)
	}
	return scheduled
}

// schedule lists the scheduled times of the partitions that the request selects, oldest first.
func (g *Gate) schedule(ctx context.Context, t *rule.Table, request Request, now time.Time) ([]time.Time, error) {
	if request.From != "" {
		return g.between(ctx, t, request, now)
	}
	last, err := g.ScheduledAt(ctx, t, request.At, request.Partition, now)
	if err != nil {
		return nil, err
	}
	if request.Last < 0 || request.Last > maxPartitions {
		return nil, fmt.Errorf("--last takes from 1 to %d partitions", maxPartitions)
	}
	times := []time.Time{last}
	for k := 1; len(times) < request.Last && t.HasPast() && k <= 2*request.Last+1; k++ {
		if earlier := t.Cycle().Add(last, -k); t.At(earlier).Start.Before(t.At(times[len(times)-1]).Start) {
			times = append(times, g.recordedOr(ctx, t, earlier))
		}
	}
	slices.Reverse(times)
	return times, nil
}

// between lists the partitions that begin on the request's dates. Each is scheduled as it was before, else at
// the time of day of --at, else as early as it can be.
func (g *Gate) between(ctx context.Context, t *rule.Table, request Request, now time.Time) ([]time.Time, error) {
	from, fromErr := partition.ParseTime(request.From, t.Zone)
	to, toErr := partition.ParseTime(request.To, t.Zone)
	anchor, atErr := g.ScheduledAt(ctx, t, request.At, "", now)
	if err := errors.Join(fromErr, toErr, atErr); err != nil || !t.HasPast() {
		return nil, err
	}
	if to.Before(from) {
		return nil, fmt.Errorf("--to %s is before --from %s", request.To, request.From)
	}
	cycle := t.Cycle()
	if len(request.To) <= len(time.DateOnly) {
		to = partition.Day.Add(to, 1).Add(-time.Second)
	}
	if earliest, err := t.Earliest(t.At(anchor).Label); err == nil && request.At == "" {
		anchor = earliest
	}
	from = cycle.Truncate(from.In(t.Zone))
	farthestStep := map[partition.Cycle]int{partition.Hour: 50 * 366 * 24, partition.Day: 50 * 366, partition.Month: 50 * 12}[cycle]
	// Partitions advance with the scheduled time, so bisection finds the first.
	step := sort.Search(2*farthestStep, func(i int) bool { return !t.At(cycle.Add(anchor, i-farthestStep)).Start.Before(from) }) - farthestStep
	var times []time.Time
	var last time.Time
	for limit := step + 4*maxPartitions; step < limit; step++ {
		scheduled := cycle.Add(anchor, step)
		switch start := t.At(scheduled).Start; {
		case start.After(to):
			return times, nil
		case len(times) == maxPartitions:
			step = limit
		case !start.Before(from) && start.After(last):
			times, last = append(times, g.recordedOr(ctx, t, scheduled)), start
		}
	}
	return nil, fmt.Errorf("%s has more than %d partitions between those dates", t.Label(), maxPartitions)
}
