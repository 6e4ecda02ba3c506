package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/history"
)

// The time that all channels get together: at the end of a run, which a scheduler waits for, and elsewhere.
const (
	runDeliveryTime  = 5 * time.Second
	idleDeliveryTime = 30 * time.Second
)

// DeliverAlerts tries the alerts that earlier runs could not send.
func (g *Gate) DeliverAlerts(ctx context.Context) error {
	if !g.History.Exists() {
		return nil
	}
	if err := errors.Join(g.deliverStored(ctx, idleDeliveryTime)...); err != nil {
		return errors.New(g.Redact(err.Error()))
	}
	return nil
}

// TryChannel sends a trial message.
func TryChannel(ctx context.Context, channel alert.Channel) error {
	ctx, cancel := context.WithTimeout(ctx, runDeliveryTime)
	defer cancel()
	return alert.Send(ctx, channel, alert.Trial(time.Now()))
}

// deliverStored sends all alerts that are due, and returns one error for each channel that is left with some.
func (g *Gate) deliverStored(ctx context.Context, limit time.Duration) []error {
	claiming, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	due, err := g.History.ClaimAlerts(claiming, slices.Sorted(maps.Keys(g.Project.Channels)), limit+time.Minute)
	if err != nil {
		return []error{fmt.Errorf("alerts could not be read from the history: %w", err)}
	}
	outcomes := g.sendAlerts(ctx, due, limit)
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), runDeliveryTime)
	defer cancel()
	var unsettled error
	for i, a := range due {
		settle := g.History.SettleAlert
		if errors.Is(outcomes[i], alert.ErrUncertain) {
			settle = g.History.AbandonAlert
		}
		if err := settle(ctx, a.ID, outcomes[i]); err != nil {
			unsettled = fmt.Errorf("an alert's delivery could not be recorded, so it may be sent again: %w", err)
		}
	}
	problems := undelivered(due, outcomes, "the next run or the server tries again")
	if unsettled != nil {
		problems = append(problems, unsettled)
	}
	return problems
}

var errQueued = errors.New("earlier alerts failed, or took all the time")

// sendAlerts serves the channels side by side, each oldest first. After a failure it tries only the channel's
// newest alert, so that a dead channel is not hammered and one refused message holds back no news.
func (g *Gate) sendAlerts(ctx context.Context, alerts []history.Alert, limit time.Duration) []error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	lastStart := time.Now().Add(limit * 4 / 5)
	queues := map[string][]int{}
	for i, a := range alerts {
		queues[a.Channel] = append(queues[a.Channel], i)
	}
	outcomes := make([]error, len(alerts))
	var channels sync.WaitGroup
	for name, queue := range queues {
		channels.Go(func() {
			failed := false
			for place, i := range queue {
				var digest alert.Digest
				if failed && place < len(queue)-1 || time.Now().After(lastStart) {
					outcomes[i] = errQueued
				} else if outcomes[i] = json.Unmarshal(alerts[i].Payload, &digest); outcomes[i] == nil {
					outcomes[i] = alert.Send(ctx, g.Project.Channels[name], digest)
				}
				failed = failed || outcomes[i] != nil
			}
		})
	}
	channels.Wait()
	return outcomes
}

// undelivered reports each channel's first failure.
func undelivered(alerts []history.Alert, outcomes []error, fate string) (problems []error) {
	reported := map[string]bool{}
	for i, a := range alerts {
		switch {
		case errors.Is(outcomes[i], alert.ErrUncertain):
			problems = append(problems, fmt.Errorf("alert to %s: %w", a.Channel, outcomes[i]))
		case outcomes[i] != nil && !reported[a.Channel]:
			reported[a.Channel] = true
			problems = append(problems, fmt.Errorf("alert to %s not delivered: %w; %s", a.Channel, outcomes[i], fate))
		}
	}
	return problems
}
