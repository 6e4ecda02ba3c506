package web

import (
	"bytes"
	"cmp"
	"net/http"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// httpStatus turns an exit code into a status. Only leave to go on is a success.
func httpStatus(exitCode int) int {
	switch exitCode {
	case result.ExitOK:
		return http.StatusOK
	case result.ExitErrored:
		return http.StatusServiceUnavailable
	default:
		return http.StatusConflict
	}
}

func (s *Server) startRun(w http.ResponseWriter, r *http.Request) error {
	v, err := params(r, "node", "table", "at", "partition", "trigger", "scheduler_run_id")
	if err != nil {
		return err
	}
	request := Request{Node: v.Get("node"), Table: v.Get("table"), At: v.Get("at"), Partition: v.Get("partition"), SchedulerRunID: v.Get("scheduler_run_id")}
	if request.Trigger, err = trigger(cmp.Or(v.Get("trigger"), string(result.Scheduled))); err != nil {
		return err
	}
	if request.Node == "" && request.Table == "" {
		return BadRequest("give the node or the table to check")
	}
	if err := refuseBlanks(v); err != nil {
		return err
	}
	run, err := inTurn(r.Context(), s.queue, s.Gate.Run, request)
	if err != nil {
		return err
	}
	s.metrics.runs.WithLabelValues(string(run.Verdict)).Inc()
	s.Log.Info("run", "id", run.ID, "node", run.Node, "verdict", run.Verdict, "seconds", run.Seconds)
	return writeRun(w, httpStatus(run.ExitCode()), run)
}

// postOnly keeps this address from listing runs: a scheduler's task that was left on GET would read 200 as a pass.
func postOnly(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Allow", http.MethodPost)
	return &statusError{http.StatusMethodNotAllowed, "start a run with POST; past runs are at /api/v1/history"}
}

// refuseBlanks catches a scheduler's variable that came to nothing, which would otherwise check something else.
func refuseBlanks(v map[string][]string) error {
	for _, key := range []string{"node", "table", "at", "partition"} {
		if given := v[key]; len(given) > 0 && given[0] == "" {
			return BadRequest(key + " is empty; give it a value, or leave it out")
		}
	}
	return nil
}

// partitionStatus answers a downstream task.
type partitionStatus struct {
	Table     string           `json:"table"`
	Partition string           `json:"partition"`
	Status    string           `json:"status"`
	MayRun    bool             `json:"may_run"`
	RunID     string           `json:"run_id,omitempty"`
	Approval  *result.Approval `json:"approval,omitempty"`
}

func (s *Server) status(w http.ResponseWriter, r *http.Request) error {
	v, err := params(r, "table", "at", "partition")
	if err != nil {
		return err
	}
	if v.Get("table") == "" {
		return BadRequest("give the table")
	}
	if err := refuseBlanks(v); err != nil {
		return err
	}
	now, err := s.Gate.Status(r.Context(), Request{Table: v.Get("table"), At: v.Get("at"), Partition: v.Get("partition")})
	if err != nil {
		return err
	}
	answer := partitionStatus{Table: now.Name, Partition: now.Partition, Status: now.Status, MayRun: now.MayRun, RunID: now.RunID, Approval: now.Approval}
	return writeJSON(w, httpStatus(report.StatusRun([]report.Standing{now}).ExitCode()), answer)
}

func (s *Server) listRuns(w http.ResponseWriter, r *http.Request) error {
	checks, next, err := s.findChecks(r, s.page("", "").Zone)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, struct {
		Checks []history.Check `json:"checks"`
		Next   string          `json:"next,omitempty"`
	}{checks, next})
}

func (s *Server) getRun(w http.ResponseWriter, r *http.Request) error {
	run, err := s.Store.Run(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return writeRun(w, http.StatusOK, run)
}

func openAPI(w http.ResponseWriter, _ *http.Request) error {
	text, err := files.ReadFile("assets/openapi.yaml")
	if err == nil {
		send(w, http.StatusOK, "text/plain; charset=utf-8", text)
	}
	return err
}

func writeRun(w http.ResponseWriter, code int, run *result.Run) error {
	var body bytes.Buffer
	err := report.JSON(&body, run)
	if err == nil {
		send(w, code, "application/json", body.Bytes())
	}
	return err
}

func writeJSON(w http.ResponseWriter, code int, value any) error {
	var body bytes.Buffer
	err := report.JSONValue(&body, value)
	if err == nil {
		send(w, code, "application/json", body.Bytes())
	}
	return err
}

// send takes a whole body, so that a failure midway never goes out under a 200.
func send(w http.ResponseWriter, code int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(code)
	_, _ = w.Write(body) // Only a client that has gone makes this fail.
}
