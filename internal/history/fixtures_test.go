package history

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"dqgate/internal/result"
	"dqgate/internal/testengine"
)

// eachLocation runs a test with the location of a store, not yet created, of each kind.
func eachLocation(t *testing.T, test func(t *testing.T, location string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "历史 #1?%", "history.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, testengine.Postgres(t)) })
}

func eachStore(t *testing.T, test func(t *testing.T, s *Store)) {
	eachLocation(t, func(t *testing.T, location string) { test(t, opened(t, location)) })
}

func opened(t *testing.T, location string) *Store {
	t.Helper()
	s, err := Open(t.Context(), location)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if g, w := string(must(json.Marshal(got))), string(must(json.Marshal(want))); g != w {
		t.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}

func day(n int) time.Time { return time.Date(2020, 1, n, 0, 0, 0, 0, time.UTC) }

func label(n int) string { return "ds=" + day(n).Format(time.DateOnly) }

// runOf is a run of one day of orders, in which the rule "keys" has a status and a value.
func runOf(n int, status result.Status, value float64) *result.Run {
	table := result.Table{
		Name: "orders", Partition: label(n), Period: day(n), ScheduledAt: day(n + 1), Rows: new(int64(100)), QScore: new(0.99),
		Results: []result.Result{
			{ID: "keys", Kind: "unique", Column: "id", Strength: result.Strong, Status: status, Value: &value, Series: "s-keys"},
			{ID: "email", Kind: "not_null", Column: "email", Strength: result.Strong, Status: result.Pass, Value: new(0.0), Series: "s-email"},
		},
	}
	table.Decide()
	run := &result.Run{
		ID: fmt.Sprintf("%x", rand.Text()[:8]), Node: "load", Trigger: result.Scheduled,
		ScheduledAt: day(n + 1), StartedAt: time.Now().UTC(), Tables: []result.Table{table},
	}
	run.Decide()
	return run
}

func record(t *testing.T, s *Store, run *result.Run, points ...Point) *result.Run {
	t.Helper()
	check(t, s.Record(t.Context(), run, points, nil))
	return run
}

func latest(t *testing.T, s *Store, n int) *State {
	return must(s.Latest(t.Context(), "orders", label(n)))
}

func approve(t *testing.T, s *Store, n int, rebase bool) error {
	_, err := s.Approve(t.Context(), "orders", label(n), result.Approval{By: "oncall", Reason: "known", Rebase: rebase})
	return err
}

func count(t *testing.T, s *Store, table string) (n int) {
	t.Helper()
	check(t, s.get(t.Context(), &n, "SELECT count(*) FROM "+table))
	return n
}
