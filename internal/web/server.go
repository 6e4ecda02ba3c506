package web

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"dqgate/internal/history"
)

const (
	// shutdownGrace is how long runs in progress may take to finish. It is within Kubernetes' default of 30s.
	shutdownGrace = 25 * time.Second
	cancelGrace   = 4 * time.Second
	alertInterval = time.Minute
)

// Options configure a server.
type Options struct {
	Store *history.Store
	Gate  Gate
	// Token, if set, is asked of every request but /healthz.
	Token string
	// MaxRuns is how many runs and test runs may read the warehouse at once.
	MaxRuns int
	TLS     *tls.Config
	Log     *slog.Logger
}

// Server answers the console's and the API's requests.
type Server struct {
	Options
	queue   *queue
	metrics *metrics
	handler http.Handler
}

// New makes a server. Use Listen for its listener.
func New(opts Options) *Server {
	s := &Server{Options: opts, queue: newQueue(opts.MaxRuns)}
	s.metrics = newMetrics(s)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /{$}":                   s.overview,
		"GET /runs":                  s.search,
		"GET /runs/{id}":             s.runPage,
		"GET /runs/{id}/report.html": s.download,
		"GET /rule":                  s.rulePage,
		"GET /table":                 s.tablePage,
		"POST /table":                s.tablePage,
		"POST /test":                 s.testRun,
		"POST /approve":              s.approve,
		"POST /login":                s.login,
		"POST /api/v1/runs":          s.startRun,
		"GET /api/v1/runs":           postOnly,
		"GET /api/v1/history":        s.listRuns,
		"GET /api/v1/runs/{id}":      s.getRun,
		"GET /api/v1/status":         s.status,
		"GET /api/openapi.yaml":      openAPI,
		"GET /healthz":               s.health,
		"GET /":                      notFound,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				s.fail(w, r, err)
			}
		})
	}
	mux.Handle("GET /metrics", s.metrics.handler)
	s.handler = s.guard(mux)
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Serve answers requests and retries alerts until ctx ends. It then lets runs in progress finish, for a while,
// before it cancels their queries.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	requests, cancelRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelRequests()
	server := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: maxRequestBytes, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	if s.TLS != nil {
		listener = tls.NewListener(listener, s.TLS)
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failure error
	background.Go(func() { s.retryAlerts(ctx) })
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case failure = <-served:
	case <-ctx.Done():
	}

	s.queue.close()
	defer time.AfterFunc(shutdownGrace, cancelRequests).Stop()
	deadline, cancel := context.WithTimeout(context.Background(), shutdownGrace+cancelGrace)
	defer cancel()
	return errors.Join(failure, server.Shutdown(deadline))
}

func (s *Server) retryAlerts(ctx context.Context) {
	for {
		if err := s.Gate.DeliverAlerts(ctx); err != nil && ctx.Err() == nil {
			s.Log.Warn("alerts were not delivered", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(alertInterval):
		}
	}
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) error {
	// Anyone may ask, so the cause goes to the log alone.
	if err := s.Store.Ping(r.Context()); err != nil {
		s.Log.Error("the history cannot be read", "error", err)
		return &statusError{http.StatusServiceUnavailable, "the history cannot be read"}
	}
	return writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}
