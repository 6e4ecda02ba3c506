package report

import (
	"time"

	"dqgate/internal/result"
)

var day = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

func decided(tables ...result.Table) *result.Run {
	run := &result.Run{ID: "r1", Trigger: result.Scheduled, Seconds: 0.31, Tables: tables}
	for i := range tables {
		tables[i].Rescore()
		tables[i].Decide()
	}
	run.Rescore()
	run.Decide()
	return run
}

func field(name string, dimension result.Dimension, score float64) result.Field {
	return result.Field{Name: name, Weight: 1, Dimensions: map[result.Dimension]result.Score{dimension: {Value: score, Weight: 1}}}
}

func badDay() result.Table {
	return result.Table{
		Name: "shop.orders", Partition: "ds=2027-01-02", Period: day, Rows: new(int64(5000000)), Queries: 4, Seconds: 0.28,
		Domain: "sales", Weight: 1, LastGood: "ds=2027-01-01",
		Exports: []result.Export{{Kind: "quarantine", Path: "out/bad.parquet", Rows: 3}},
		Fields: []result.Field{
			field("email", result.Completeness, 1), field("order_id", result.Consistency, 0.9999994), field("金额", result.Validity, 0.98),
		},
		Results: []result.Result{
			{ID: "email", Kind: "not_null", Column: "email", Strength: result.Strong, Status: result.Pass, Value: new(0.0), Message: "no row is NULL"},
			{ID: "revenue", Kind: "dynamic", Metric: "sum(amount)", Strength: result.Weak, Status: result.Pending, Message: "3 of 21 days of history"},
			{ID: "mix", Kind: "drift", Column: "城市", Metric: "psi", Strength: result.Weak, Status: result.Fail, Value: new(0.41), PValue: new(1e-9),
				Limit: "warn above 0.1, fail above 0.25", Message: "psi is 0.41", Drift: &result.Drift{
					Baseline: "last_7d", Partitions: []string{"ds=2026-12-26", "ds=2027-01-01"}, BaselineRows: 35000000, Cause: "sampling_change",
					Bins: []result.Bin{{Label: "Paris", P: 0.5, Q: 0.3}, {Label: "Rome", P: 0.3, Q: 0.3}, {Label: "上海", P: 0.2, Q: 0.4}}}},
			{ID: "volume", Kind: "volatility", Metric: "row_count", Strength: result.Strong, Status: result.Warn, Value: new(0.07), Unit: result.Fraction,
				Baseline: new(100.0), Observed: new(107.0), Message: "row_count rose 7%", Limit: "warn above 5%, fail above 10%",
				Groups: []result.Group{{Key: "DE", Status: result.Warn, Message: "rose 7%"}}},
			{ID: "keys", Kind: "primary_key", Column: "order_id", Strength: result.Strong, Status: result.Fail, Value: new(3.0), Unit: result.Rows,
				Checked: new(int64(5000000)), Limit: "fail above 0", Message: "3 of 5,000,000 rows repeat a key", Hint: "Was the load run twice?",
				SQL:     "SELECT *\nFROM shop.orders",
				Samples: &result.Samples{Columns: []string{"order_id", "note"}, Rows: [][]*string{{new("7"), nil}, {new("7"), new("")}}}},
		},
	}
}

// replay has a strong rule that fails every 30th partition, and a disabled weak one that fails every 10th.
func replay(name string, n int, period func(i int) time.Time) []result.Table {
	var tables []result.Table
	for i := range n {
		volume := result.Result{ID: "volume", Kind: "volatility", Strength: result.Strong, Status: result.Pass, Unit: result.Fraction,
			Value: new(0.012), Observed: new(1.0), Message: "row_count fell 36.6%"}
		revenue := result.Result{ID: "revenue", Kind: "dynamic", Strength: result.Weak, Disabled: true, Status: result.Pass,
			Value: new(125000.0 + float64(i)*100), Message: "sum(amount) is out of its band"}
		if i%30 == 4 {
			volume.Status, volume.Value = result.Fail, new(-0.366)
		}
		if i < 2 {
			revenue.Status = result.Pending
		} else if i%10 == 5 {
			revenue.Status = result.Fail
		}
		tables = append(tables, result.Table{Name: name, Period: period(i), Partition: period(i).Format("ds=2006-01-02T15"),
			Fields:  []result.Field{field("id", result.Completeness, 1)},
			Results: []result.Result{{ID: "主键", Strength: result.Strong, Status: result.Pass, Value: new(0.0)}, volume, revenue}})
	}
	return tables
}

func daily(i int) time.Time   { return day.AddDate(0, 0, i) }
func hourly(i int) time.Time  { return day.Add(time.Duration(i+9) * time.Hour) }
func monthly(i int) time.Time { return day.AddDate(0, i, -1) }
