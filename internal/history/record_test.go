package history

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"dqgate/internal/result"
)

func TestRunIsReadBackWholeWithoutSamples(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		run := runOf(1, result.Fail, 3)
		run.Command = &result.Command{Program: "dbt", Seconds: 1.5}
		run.Tables = append(run.Tables, result.Table{Name: "空表", Partition: "x", Results: []result.Result{}}, runOf(2, result.Pass, 0).Tables[0])
		for i := range 450 {
			run.Tables[2].Results = append(run.Tables[2].Results, result.Result{ID: fmt.Sprint(i), Value: new(math.MaxFloat64)})
		}
		keys := &run.Tables[0].Results[0]
		keys.Drift = &result.Drift{Measure: "psi", Bins: []result.Bin{{Label: "a", P: 0.1, Q: 0.2}}}
		keys.Samples = &result.Samples{Columns: []string{"id"}, Rows: [][]*string{{new("private")}}}
		record(t, s, run)
		if keys.Samples == nil || keys.Drift == nil {
			t.Fatal("Record changed the caller's run")
		}
		keys.Samples = nil
		same(t, "run", must(s.Run(t.Context(), run.ID)), run)
	})
}

func TestRunByPrefix(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		for _, id := range []string{"ab12", "ab34", "ab345", "c0"} {
			run := runOf(1, result.Pass, 0)
			run.ID = id
			record(t, s, run)
		}
		for prefix, want := range map[string]string{"ab1": "ab12", "ab34": "ab34", "c": "c0"} {
			same(t, prefix, must(s.Run(t.Context(), prefix)).ID, want)
		}
		for _, prefix := range []string{"", "b", "%", "ff", "a\x00"} {
			if _, err := s.Run(t.Context(), prefix); !errors.Is(err, ErrNoRun) {
				t.Errorf("%q: %v", prefix, err)
			}
		}
		if _, err := s.Run(t.Context(), "ab"); !errors.As(err, new(Refusal)) {
			t.Errorf("a shared prefix gave %v", err)
		}
	})
}

func TestAFailedRecordLeavesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		must(s.exec(t.Context(), `DROP TABLE dq_alerts`))
		err := s.Record(t.Context(), runOf(1, result.Pass, 0), []Point{{Series: "a", Period: day(1)}}, []Alert{{Channel: "c"}})
		if err == nil {
			t.Fatal("the last insert did not fail")
		}
		for _, table := range []string{"dq_runs", "dq_checks", "dq_results", "dq_partitions", "dq_points"} {
			same(t, table, count(t, s, table), 0)
		}
	})
}

func TestAnyBytesCanBeRecorded(t *testing.T) {
	const odd = "a\x00b\xff'?$1"
	eachStore(t, func(t *testing.T, s *Store) {
		ctx, run := t.Context(), runOf(1, result.Fail, 1)
		table := &run.Tables[0]
		run.Node, run.Error, table.Name, table.Partition, table.Domain = odd, odd, odd, odd, odd
		table.Results[0].ID, table.Results[0].Column, table.Results[0].Message = odd, odd, odd
		check(t, s.Record(ctx, run, []Point{{Table: odd, Series: odd, Period: day(1), Data: []byte(odd)}}, []Alert{{Channel: odd, Payload: []byte(odd)}}))

		same(t, "message", must(s.Run(ctx, run.ID)).Tables[0].Results[0].Message, "a\x00b\uFFFD'?$1")
		same(t, "point", must(s.Points(ctx, odd, day(1), day(1)))[0].Data, []byte(odd))
		alert := must(s.ClaimAlerts(ctx, []string{odd}, time.Minute))[0]
		same(t, "payload", alert.Payload, []byte(odd))
		check(t, s.SettleAlert(ctx, alert.ID, errors.New(odd)))
		must(s.Approve(ctx, odd, odd, result.Approval{By: odd, Reason: odd}))
		if must(s.Approval(ctx, odd, odd, table.Outcome())) == nil {
			t.Error("the approval would not hold for a rerun")
		}
	})
}

func TestPointsAreReplaced(t *testing.T) {
	point := func(series string, n int, reach time.Duration, data string) Point {
		return Point{"orders", series, day(n), reach, []byte(data)}
	}
	eachStore(t, func(t *testing.T, s *Store) {
		record(t, s, runOf(1, result.Pass, 0), point("a", 3, 0, "3"), point("a", 1, time.Hour, "1"), point("b", 2, 0, "x"), point("a", 4, 0, "4"))
		record(t, s, runOf(1, result.Pass, 0), point("a", 1, 0, "10"), point("a", 2, time.Minute, "old"), point("a", 2, 0, "2"))
		same(t, "points", must(s.Points(t.Context(), "a", day(1), day(3))),
			[]Point{point("a", 1, time.Hour, "10"), point("a", 2, time.Minute, "2"), point("a", 3, 0, "3")})
	})
}

func TestAlertDelivery(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx, run := t.Context(), runOf(1, result.Fail, 1)
		check(t, s.Record(ctx, run, nil, []Alert{{Channel: "mail"}, {Channel: "sms"}, {Channel: "chat"}, {Channel: "other"}}))
		claim := func(lease time.Duration, want ...string) []Alert {
			t.Helper()
			alerts := must(s.ClaimAlerts(ctx, []string{"chat", "mail", "sms"}, lease))
			var got []string
			for _, a := range alerts {
				got = append(got, a.Channel)
			}
			same(t, "claimed", got, want)
			return alerts
		}
		claim(0, "mail", "sms", "chat")
		alerts := claim(time.Hour, "mail", "sms", "chat")
		claim(time.Hour)
		check(t, s.SettleAlert(ctx, alerts[0].ID, nil))
		check(t, s.AbandonAlert(ctx, alerts[1].ID, errors.New("timed out")))
		check(t, s.SettleAlert(ctx, alerts[2].ID, errors.New("refused")))
		again := claim(0, "chat")[0]
		same(t, "retry", []any{again.RunID, again.Attempts, again.LastError}, []any{run.ID, 3, "refused"})
		same(t, "undelivered", must(s.Undelivered(ctx)), 2)

		must(s.exec(ctx, `UPDATE dq_alerts SET expires_at = expires_at - ?`, AlertLifetime.Microseconds()))
		claim(0)
		kept := must(s.Alerts(ctx, run.ID))
		same(t, "kept", []any{kept[0].DeliveredAt != nil, kept[0].Abandoned, kept[1].LastError, kept[2].Abandoned}, []any{true, false, "timed out", true})
	})
}
