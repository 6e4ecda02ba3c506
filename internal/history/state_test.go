package history

import (
	"errors"
	"strings"
	"testing"
	"time"

	"dqgate/internal/result"
)

func nodeFailure(n int) *result.Run {
	run := runOf(n, result.Pass, 0)
	run.Command = &result.Command{ExitCode: 1}
	run.Tables[0].Verdict, run.Tables[0].Results = result.NodeFailed, nil
	return run
}

func partial(run *result.Run) *result.Run {
	run.Tables[0].Partial = true
	return run
}

func TestOnlyAFullRunSetsTheStatus(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		record(t, s, partial(runOf(1, result.Pass, 0)))
		if state := latest(t, s, 1); state != nil || state.Lets() {
			t.Errorf("got %+v", state)
		}
		blocked := record(t, s, runOf(1, result.Fail, 3))
		record(t, s, partial(runOf(1, result.Pass, 0)))
		same(t, "state", latest(t, s, 1), State{RunID: blocked.ID, Table: blocked.Tables[0], Outcome: blocked.Tables[0].Outcome()})
		same(t, "blocked", latest(t, s, 1).Lets(), false)
		record(t, s, runOf(1, result.Warn, 1))
		same(t, "warned", latest(t, s, 1).Lets(), true)
	})
}

func TestASlowPassDoesNotHideANewerBlock(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		slowPass, slowBlock := runOf(1, result.Pass, 0), runOf(2, result.Fail, 1)
		slowPass.StartedAt = slowPass.StartedAt.Add(-time.Minute)
		slowBlock.StartedAt = slowPass.StartedAt
		record(t, s, runOf(1, result.Fail, 1))
		record(t, s, runOf(2, result.Pass, 0))
		record(t, s, slowPass)
		record(t, s, slowBlock)
		same(t, "lets", []bool{latest(t, s, 1).Lets(), latest(t, s, 2).Lets()}, []bool{false, false})
	})
}

func TestRewriting(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		begin := func() { check(t, s.BeginRewrite(t.Context(), "orders", label(1), day(1))) }
		expect := func(when string, rewriting, lets bool) {
			t.Helper()
			state := latest(t, s, 1)
			same(t, when, []bool{state.Rewriting, state.Lets()}, []bool{rewriting, lets})
		}
		earlier, wrapped := runOf(1, result.Pass, 0), runOf(1, result.Pass, 0)
		earlier.StartedAt = earlier.StartedAt.Add(-time.Second)
		wrapped.Command = &result.Command{Program: "load"}
		begin()
		expect("never checked", true, false)
		record(t, s, partial(runOf(1, result.Pass, 0)))
		expect("after some rules", true, false)
		record(t, s, earlier)
		expect("after a run that read the old data", true, false)
		record(t, s, wrapped)
		expect("after the wrapped run", false, true)
		begin()
		record(t, s, nodeFailure(1))
		expect("after the command failed", false, false)
		begin()
		record(t, s, runOf(1, result.Pass, 0))
		expect("after a killed run and a plain one", false, true)
	})
}

func TestApprovalHoldsForOneOutcome(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		record(t, s, runOf(1, result.Fail, 3))
		record(t, s, runOf(2, result.Fail, 3))
		check(t, approve(t, s, 1, false))
		same(t, "approved", []any{latest(t, s, 1).Lets(), latest(t, s, 1).Approval.By, latest(t, s, 2).Lets()}, []any{true, "oncall", false})
		record(t, s, runOf(1, result.Fail, 3))
		same(t, "same values", latest(t, s, 1).Lets(), true)
		seen := latest(t, s, 1).Outcome
		record(t, s, runOf(1, result.Fail, 4))
		if _, err := s.ApproveOutcome(t.Context(), "orders", label(1), seen, result.Approval{Reason: "stale"}); err == nil {
			t.Error("approved an outcome that nobody saw")
		}
		same(t, "other values", latest(t, s, 1).Lets(), false)

		same(t, "no rebase", len(must(s.Rebases(t.Context(), "orders"))), 0)
		check(t, approve(t, s, 1, true))
		check(t, approve(t, s, 1, true))
		same(t, "rebases", must(s.Rebases(t.Context(), "orders")), []Rebase{{"s-keys", day(1)}})
	})
}

func TestWhatCannotBeApproved(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		record(t, s, runOf(2, result.Pass, 0))
		record(t, s, nodeFailure(3))
		record(t, s, runOf(4, result.Fail, 1))
		check(t, s.BeginRewrite(t.Context(), "orders", label(4), day(4)))
		for n, want := range map[int]string{1: "no full run", 2: "passed", 3: "was not checked", 4: "being rewritten"} {
			if err := approve(t, s, n, false); !errors.As(err, new(Refusal)) || !strings.Contains(err.Error(), want) {
				t.Errorf("day %d: got %v, want %q", n, err, want)
			}
		}
		record(t, s, runOf(5, result.Error, 1))
		if _, err := s.Approve(t.Context(), "orders", label(5), result.Approval{Reason: " "}); err == nil {
			t.Error("approved with no reason")
		}
	})
}

func TestNeighbours(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		lastGood := func() string { return must(s.LastGood(ctx, "orders", day(5))) }
		same(t, "empty", lastGood(), "")
		record(t, s, runOf(9, result.Pass, 0))
		record(t, s, runOf(3, result.Fail, 1))
		record(t, s, runOf(1, result.Pass, 0))
		check(t, s.BeginRewrite(ctx, "orders", label(4), day(4)))
		same(t, "previous", must(s.Previous(ctx, "orders", day(5))).Table.Partition, label(3))
		same(t, "first", must(s.Previous(ctx, "orders", day(1))), nil)
		same(t, "passed", lastGood(), label(1))

		tag := Tag{"v1", "orders", day(1), day(1), day(2), day(2), "release", day(7)}
		check(t, s.SaveTag(ctx, tag))
		tag.To = day(2)
		check(t, s.SaveTag(ctx, tag))
		same(t, "tags", []any{must(s.Tags(ctx, "orders")), must(s.Tag(ctx, "orders", "v1")), must(s.Tag(ctx, "other", "v1"))}, []any{[]Tag{tag}, tag, nil})
		same(t, "tagged", lastGood(), "tag:v1")

		held, total, err := s.Held(ctx, 1)
		check(t, err)
		same(t, "held", []any{held[0].Label, total}, []any{label(4), 2})
		check(t, approve(t, s, 3, false))
		same(t, "approved", lastGood(), label(3))

		for n, want := range map[int]bool{3: true, 4: false, 5: false} {
			at, found, err := s.ScheduledAt(ctx, "orders", label(n))
			check(t, err)
			same(t, "scheduled", []bool{found, at.Equal(day(n + 1))}, []bool{want, want})
		}
	})
}
