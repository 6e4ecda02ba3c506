package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"dqgate/internal/result"
)

const token = "0123456789abcdef"

func passing(context.Context, Request) (*result.Run, error) {
	return sampleRun("orders", 1, false), nil
}

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(address, ""); err == nil || !strings.Contains(err.Error(), "DQGATE_TOKEN") {
			t.Errorf("%s: %v", address, err)
		}
	}
	if _, err := Listen("127.0.0.1:0", "short"); err == nil {
		t.Error("a short token was taken")
	}
	must(0, must(Listen("127.0.0.1:0", "")).Close())
}

func TestOtherPagesCannotDriveTheServer(t *testing.T) {
	runs := 0
	s := newServer(t, &fakeGate{run: func(ctx context.Context, r Request) (*result.Run, error) { runs++; return passing(ctx, r) }}, "")
	for _, line := range []string{"POST /api/v1/runs?node=n", "POST /test?name=t", "POST /table?name=t", "POST /approve"} {
		for _, header := range [][]string{
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://localhost:9"}, {"Origin", "null"},
			{"Host", "rebound.example:8410"}, {"Host", "localhost.example"}, {"Host", "127.0.0.1.example"},
		} {
			expect(t, ask(s, line, "", header...), http.StatusForbidden)
		}
	}
	expect(t, ask(s, "GET /api/v1/history", "", "Host", "rebound.example"), http.StatusForbidden)
	expect(t, ask(s, "GET /test?name=t", ""), http.StatusNotFound)
	if runs > 0 {
		t.Errorf("%d runs started", runs)
	}
	for _, host := range []string{"localhost", "127.0.0.1:8410", "[::1]:8410"} {
		expect(t, ask(s, "POST /api/v1/runs?node=n", "", "Host", host, "Origin", "http://"+host), http.StatusOK)
	}
	if policy := ask(s, "GET /", "").Header().Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("pages can be framed: %s", policy)
	}
}

func TestToken(t *testing.T) {
	s := newServer(t, &fakeGate{run: passing}, token)
	signedIn := ask(s, "POST /login", "token="+token+"&next=/runs%3Fnode%3Dn")
	cookie := signedIn.Result().Cookies()[0]
	if to := signedIn.Header().Get("Location"); to != "/runs?node=n" || !cookie.HttpOnly || strings.Contains(cookie.Value, token) {
		t.Errorf("signing in led to %s with %v", to, cookie)
	}
	_, signature, _ := strings.Cut(cookie.Value, ".")
	for _, line := range []string{"GET /", "GET /runs", "GET /metrics", "GET /api/v1/history", "POST /api/v1/runs?node=n", "POST /test?name=t"} {
		for _, header := range [][]string{
			nil, {"Authorization", "Bearer "}, {"Authorization", "Bearer " + token[1:]},
			{"Cookie", sessionCookie + "=99999999999." + signature}, {"Cookie", sessionCookie + "=" + s.session(time.Now().Unix()-1)},
		} {
			expect(t, ask(s, line, "", header...), http.StatusUnauthorized)
		}
		expect(t, ask(s, line, "", "Authorization", "Bearer "+token, "Host", "gate.example"), http.StatusOK)
		expect(t, ask(s, line, "", "Cookie", sessionCookie+"="+cookie.Value), http.StatusOK)
	}
	expect(t, ask(s, "GET /healthz", ""), http.StatusOK)
	for _, next := range []string{"//other.example", `/\other.example`, "https://other.example//x", "javascript:x", "/\t/other.example"} {
		to := must(url.Parse(ask(s, "POST /login", url.Values{"token": {token}, "next": {next}}.Encode()).Header().Get("Location")))
		if to.Host != "" || to.Scheme != "" || strings.Contains(to.String(), `\`) {
			t.Errorf("%q led to %s", next, to)
		}
	}
}

func TestRunsWaitTheirTurnUpToALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		s := newServer(t, &fakeGate{run: func(ctx context.Context, r Request) (*result.Run, error) { <-release; return passing(ctx, r) }}, "")
		var requests sync.WaitGroup
		for range s.MaxRuns + maxWaiting {
			requests.Go(func() { expect(t, ask(s, "POST /api/v1/runs?node=n", ""), http.StatusOK) })
			synctest.Wait()
		}
		expect(t, ask(s, "GET /metrics", ""), http.StatusOK, "dqgate_server_runs_active 2\n", "dqgate_server_runs_waiting 256\n")
		expect(t, ask(s, "POST /test?name=t", ""), http.StatusTooManyRequests)
		close(release)
		requests.Wait()
	})
}

func TestServeOverTLSRetriesAlertsAndLetsRunsFinish(t *testing.T) {
	started, release, delivered := make(chan struct{}), make(chan struct{}), make(chan struct{})
	s := newServer(t, &fakeGate{
		deliver: sync.OnceFunc(func() { close(delivered) }),
		run: func(ctx context.Context, _ Request) (*result.Run, error) {
			close(started)
			<-release
			return sampleRun("orders", 1, false), ctx.Err()
		},
	}, "")
	certified := httptest.NewTLSServer(nil)
	defer certified.Close()
	s.TLS = certified.TLS
	listener := must(Listen("127.0.0.1:0", ""))
	ctx, stop := context.WithCancel(t.Context())
	served, answered := make(chan error), make(chan int)
	go func() { served <- s.Serve(ctx, listener) }()
	go func() {
		answered <- drain(must(certified.Client().Post("https://"+listener.Addr().String()+"/api/v1/runs?node=n", "", nil)))
	}()
	<-delivered
	<-started
	stop()
	<-s.queue.closed
	close(release)
	if code, err := <-answered, <-served; code != http.StatusOK || err != nil {
		t.Errorf("the run answered %d, and the server ended with %v", code, err)
	}
}
