package web

import (
	"errors"
	"net/http"
	"strings"

	"dqgate/internal/history"
)

// statusError is a failure with its own HTTP status.
type statusError struct {
	code    int
	message string
}

func (e *statusError) Error() string { return e.message }

func missing(message string) error { return &statusError{http.StatusNotFound, message} }

func notFound(http.ResponseWriter, *http.Request) error {
	return missing("there is nothing at this address")
}

func statusOf(err error) int {
	if e, ok := errors.AsType[*statusError](err); ok {
		return e.code
	}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, history.ErrNoRun):
		return http.StatusNotFound
	case errors.As(err, new(BadRequest)), errors.As(err, new(history.Refusal)):
		return http.StatusBadRequest
	default:
		return http.StatusInternalServerError
	}
}

func wantsJSON(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/metrics" || r.URL.Path == "/healthz"
}

// fail answers with an error, as JSON or as a page.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, failure error) {
	code := statusOf(failure)
	if code == http.StatusInternalServerError && r.Context().Err() == nil {
		s.Log.Error("a request failed", "path", r.URL.Path, "error", failure)
	}
	var err error
	if wantsJSON(r) {
		err = writeJSON(w, code, map[string]string{"error": failure.Error()})
	} else {
		err = render(w, code, "error", page{Title: http.StatusText(code), Data: failure.Error()})
	}
	if err != nil {
		http.Error(w, http.StatusText(code), code)
	}
}
