package history

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"dqgate/internal/result"
)

func TestRunsFilter(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		for i, status := range []result.Status{result.Pass, result.Fail, result.Warn, result.Error} {
			run := runOf(i+1, status, 1)
			run.StartedAt = day(i + 2)
			if i == 3 {
				run.Node, run.Trigger, run.Tables[0].Name = "other", result.Manual, "users"
			}
			record(t, s, run)
		}
		all := must(s.Runs(t.Context(), Filter{}))
		same(t, "brief", []any{all[2].Verdict, all[2].Fails, all[2].Passes, all[2].Rows, all[2].StartedAt}, []any{"blocked", 1, 1, 100, day(3)})
		for filter, want := range map[Filter]string{
			{}:                              "4321",
			{Table: "orders"}:               "321",
			{Node: "other"}:                 "4",
			{Trigger: result.Manual}:        "4",
			{Partition: "01-02"}:            "2",
			{Partition: "%"}:                "",
			{Status: "blocked"}:             "2",
			{Status: "warn"}:                "3",
			{Status: "pass"}:                "1",
			{Rule: "keys", Status: "fail"}:  "2",
			{Rule: "email", Status: "fail"}: "",
			{Rule: "email", Limit: 2}:       "43",
			{Rule: "none"}:                  "",
			{Since: day(3), Until: day(5)}:  "32",
			{Before: all[1].Cursor}:         "21",
		} {
			got := ""
			for _, c := range must(s.Runs(t.Context(), filter)) {
				got += fmt.Sprint(c.Period.Day())
			}
			same(t, fmt.Sprintf("%+v", filter), got, want)
		}
		if _, err := s.Runs(t.Context(), Filter{Status: "bloked"}); !errors.As(err, new(Refusal)) {
			t.Errorf("a misspelt status gave %v", err)
		}
		same(t, "tables", must(s.Tables(t.Context())), []string{"orders", "users"})
	})
}

func TestValuesAndGridFollowEachPartitionsLatestRun(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		for _, n := range []int{3, 1, 2, 4} {
			record(t, s, runOf(n, result.Pass, float64(n)))
		}
		rerun := runOf(2, result.Fail, 20)
		rerun.Tables[0].Results = rerun.Tables[0].Results[:1]
		record(t, s, rerun)

		keys := KeyOf(rerun.Tables[0].Results[0])
		values := must(s.Values(ctx, "orders", keys, day(3), 2))
		same(t, "values", []any{len(values), values[0].RunID, values[0].Result.Value, values[1].Result.Value}, []any{2, rerun.ID, 20, 3})

		users := runOf(1, result.Pass, 0)
		users.Tables[0].Name = "users"
		record(t, s, users)
		recent := must(s.Recent(ctx, 3))
		same(t, "recent", []any{len(recent["orders"]), recent["orders"][0].Label, len(recent["users"])}, []any{3, label(2), 1})
		same(t, "blockers", must(s.Blockers(ctx, recent["orders"][0], 5)), rerun.Tables[0].Results)

		same(t, "grid", must(s.Grid(ctx, must(s.Partitions(ctx, "orders", time.Time{}, 3))[1:])), []GridRow{
			{keys, []Cell{{Status: result.Pass, Value: new(3.0)}, {Status: result.Fail, Value: new(20.0)}}},
			{RuleKey{ID: "email", Column: "email"}, []Cell{{Status: result.Pass, Value: new(0.0)}, {}}},
		})
	})
}

func TestPrune(t *testing.T) {
	const week = 7 * 24 * time.Hour
	eachStore(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		ids := map[int]string{}
		for n, status := range map[int]result.Status{1: result.Pass, 2: result.Fail, 3: result.Fail, 5: result.Pass, 6: result.Warn, 100: result.Pass} {
			run := runOf(n, status, 1)
			run.StartedAt = day(n + 1)
			var alerts []Alert
			if n == 6 {
				alerts = []Alert{{Channel: "chat"}}
			}
			check(t, s.Record(ctx, run, nil, alerts))
			ids[n] = run.ID
		}
		var points []Point
		for n := 1; n <= 100; n++ {
			points = append(points, Point{Table: "orders", Series: "weekly", Period: day(n), Reach: week},
				Point{Table: "other", Series: "monthly", Period: day(1).AddDate(0, -n, 0)})
		}
		points = append(points, Point{Table: "orders", Series: "weekly", Period: time.Now().AddDate(70, 0, 0)})
		recent := record(t, s, partial(runOf(1, result.Pass, 0)), points...)
		check(t, approve(t, s, 3, true))
		check(t, s.SaveTag(ctx, Tag{Name: "v1", Table: "orders", From: day(5), To: day(5)}))

		same(t, "pruned", must(s.Prune(ctx, day(200))), Pruned{Runs: 2, Points: 45 + 84})
		for n, kept := range map[int]bool{1: false, 2: true, 3: false, 5: true, 6: true, 100: true} {
			_, err := s.Run(ctx, ids[n])
			state := latest(t, s, n)
			same(t, label(n), []bool{err == nil, state.Pruned, state.Lets()}, []bool{kept, !kept, n != 2})
		}
		must(s.Run(ctx, recent.ID))
		same(t, "results", count(t, s, "dq_results"), 10)

		var days []time.Time
		for _, p := range must(s.Points(ctx, "weekly", day(1), day(48))) {
			days = append(days, p.Period)
		}
		same(t, "the rebase, the tag, and three weeks and 31 days", days, []time.Time{day(3), day(5), day(48)})
		same(t, "again", must(s.Prune(ctx, day(200))), Pruned{})
	})
}
