package rule

import (
	"time"

	"dqgate/internal/partition"
)

// almanac remembers what follows from a table and a scheduled time. Each turn of a replay walks back over
// nearly the same partitions, which for an hourly forecast are over a thousand.
type almanac struct {
	rowsSeries string
	partitions map[int64]partition.Partition
	views      map[int64]*View
}

func (v *View) almanac() *almanac {
	const name = "almanacs"
	all, ok := v.World.Memo()[name].(map[*Table]*almanac)
	if !ok {
		all = map[*Table]*almanac{}
		v.World.Memo()[name] = all
	}
	if all[v.Table] == nil {
		all[v.Table] = &almanac{rowsSeries: v.Table.RowsSeries(), partitions: map[int64]partition.Partition{}, views: map[int64]*View{}}
	}
	return all[v.Table]
}

func (v *View) partitionAt(scheduled time.Time) partition.Partition {
	known := v.almanac().partitions
	at, ok := known[scheduled.Unix()]
	if !ok {
		at = v.Table.At(scheduled)
		known[scheduled.Unix()] = at
	}
	return at
}

// asBaseline is the same table at an earlier scheduled time.
func (v *View) asBaseline(scheduled time.Time) (*View, error) {
	known := v.almanac().views
	if view, ok := known[scheduled.Unix()]; ok {
		return view, nil
	}
	view, err := Open(v.World, v.Table, scheduled)
	if err == nil {
		view.Slice.Past, known[scheduled.Unix()] = true, view
	}
	return view, err
}
