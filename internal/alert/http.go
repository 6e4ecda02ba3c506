package alert

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

var errNoAnswer = errors.New("no answer in time")

// answer is a service's reply.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func post(ctx context.Context, address string, header http.Header, body []byte) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return answer{}, withoutURL(err)
	}
	request.Header = header
	request.Header.Set("User-Agent", "dqgate")
	// A redirect would turn the POST into a GET whose 200 looks like a delivery.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return answer{}, passing(withoutURL(err))
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if err != nil {
		return answer{}, passing(withoutURL(err))
	}
	return answer{response.StatusCode, response.Header, reply}, nil
}

// withoutURL drops the address, and so the token, that net/http puts in its errors.
func withoutURL(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoAnswer
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func jsonHeader() http.Header {
	return http.Header{"Content-Type": {"application/json; charset=utf-8"}}
}

// postJSON returns the body of a 2xx reply.
func postJSON(ctx context.Context, address string, header http.Header, body []byte) ([]byte, error) {
	reply, err := post(ctx, address, header, body)
	if err != nil {
		return nil, err
	}
	return reply.body, reply.failure()
}

func (a answer) failure() error {
	if a.status/100 == 2 {
		return nil
	}
	err := fmt.Errorf("HTTP %d %s", a.status, http.StatusText(a.status))
	// An error page often repeats the address that was asked for, with a token too short to be recognised.
	if text := strings.TrimSpace(string(a.body)); text != "" && !strings.Contains(text, "/") {
		err = fmt.Errorf("%w: %s", err, text)
	}
	if a.status == http.StatusTooManyRequests || a.status >= 500 {
		seconds, _ := strconv.Atoi(a.header.Get("Retry-After")) // without one, the usual pause applies
		return passingError{err, time.Duration(seconds) * time.Second}
	}
	return err
}

// encode is for values of this package, which always have a JSON form.
func encode(v any) []byte {
	body, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return body
}

func hmacSHA256(key, message string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return mac.Sum(nil)
}
