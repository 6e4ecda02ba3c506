package alert

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// ErrUncertain marks a message that may have arrived, on a channel where it must not be sent twice.
var ErrUncertain = errors.New("it may have arrived, and is not sent again")

// passingError is a failure that another try, made at once or after wait, may get past.
type passingError struct {
	error
	wait time.Duration
}

func passing(err error) error { return passingError{error: err} }

// Send delivers a digest, and tries again after passing failures until ctx ends. Its error holds no secret.
func Send(ctx context.Context, c Channel, d Digest) error {
	service, known := serviceOf(c.Type)
	if !known {
		return fmt.Errorf("unknown type of channel %q", c.Type)
	}
	options := []backoff.RetryOption{backoff.WithMaxTries(3), backoff.WithBackOff(backoff.NewConstantBackOff(250 * time.Millisecond))}
	if deadline, ok := ctx.Deadline(); ok {
		options = append(options, backoff.WithMaxElapsedTime(time.Until(deadline)))
	}
	var failure error
	_, _ = backoff.Retry(ctx, func() (struct{}, error) { // failure says more than Retry's own error
		failure = service.send(ctx, c, d)
		again, ok := errors.AsType[passingError](failure)
		switch {
		case !ok:
			return struct{}{}, backoff.Permanent(failure)
		case again.wait > 0:
			return struct{}{}, backoff.RetryAfter(again.wait, failure)
		default:
			return struct{}{}, failure
		}
	}, options...)
	if failure == nil {
		return nil
	}
	message := line("%s", c.redact(failure.Error()))
	if errors.Is(failure, ErrUncertain) {
		return fmt.Errorf("%w%s", ErrUncertain, strings.TrimPrefix(message, ErrUncertain.Error()))
	}
	return errors.New(message)
}

func (c Channel) redact(text string) string {
	for _, secret := range c.Secrets() {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
