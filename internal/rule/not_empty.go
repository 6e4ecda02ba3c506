package rule

import (
	"strconv"
	"time"

	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// NotEmptyID is the id, and the kind, of the built-in rule that a partition has rows.
const NotEmptyID = "not_empty"

// Empty is the only result of a partition that has no rows.
func (t *Table) Empty(at partition.Partition) result.Result {
	res := result.Result{ID: NotEmptyID, Kind: NotEmptyID, Strength: result.Strong, Value: new(0.0), Unit: result.Rows}
	what := "the table"
	if t.HasPast() {
		what = "the partition"
	}
	if t.AllowsEmpty(at.Start) {
		res.Status, res.Message = result.Pass, what+" has no rows, which allow_empty permits; no rule was run"
		return res
	}
	res.Status, res.Message, res.Limit = result.Fail, what+" has no rows; no other rule was run", "expect at least 1 row"
	res.Hint = "check that the load ran, and that --at and the partition expression name the right partition; allow_empty permits quiet days"
	return res
}

// RowsSeries holds the row count of each partition that was checked, which tells baselines that one is empty.
func (t *Table) RowsSeries() string { return t.series("rows") }

// RowsPoint records the partition's row count.
func (t *Table) RowsPoint(at partition.Partition, rows int64) Point {
	return Point{Series: t.RowsSeries(), Period: at.Start, Reach: 400 * 24 * time.Hour, Data: strconv.AppendInt(nil, rows, 10)}
}

// Uncounted is the built-in rule's result where the partition could not be read.
func Uncounted(err error) result.Result {
	return result.Result{ID: NotEmptyID, Kind: NotEmptyID, Strength: result.Strong, Status: result.Error, Message: err.Error()}
}
