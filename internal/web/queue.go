package web

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
)

// maxWaiting is generous: a scheduler starts many nodes at once, and a refusal would fail their tasks.
const maxWaiting = 256

// queue limits the runs in progress, and those that wait for a turn.
type queue struct {
	running chan struct{}
	waiting atomic.Int64
	closed  chan struct{}
	close   func()
}

func newQueue(limit int) *queue {
	closed := make(chan struct{})
	return &queue{running: make(chan struct{}, limit), closed: closed, close: sync.OnceFunc(func() { close(closed) })}
}

// inTurn does work that reads the warehouse, once the queue lets it.
func inTurn[T any](ctx context.Context, q *queue, run func(context.Context, Request) (T, error), r Request) (none T, err error) {
	if err := q.enter(ctx); err != nil {
		return none, err
	}
	defer func() { <-q.running }()
	return run(ctx, r)
}

func (q *queue) enter(ctx context.Context) error {
	defer q.waiting.Add(-1)
	if q.waiting.Add(1) > maxWaiting {
		return &statusError{http.StatusTooManyRequests, "too many runs are waiting; try again later"}
	}
	select {
	case q.running <- struct{}{}:
		return nil
	case <-q.closed:
		return &statusError{http.StatusServiceUnavailable, "the server is shutting down"}
	case <-ctx.Done():
		return ctx.Err()
	}
}
