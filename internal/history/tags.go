package history

import (
	"context"
	"time"
)

// Tag names a range of a table's partitions as a baseline.
type Tag struct {
	Name, Table string
	// From and To are the periods of the first and last partition.
	From, To                   time.Time
	FromScheduled, ToScheduled time.Time
	By                         string
	At                         time.Time
}

type tagRow struct {
	Name          string
	Table         string `db:"table_name"`
	From          micros `db:"from_period"`
	To            micros `db:"to_period"`
	FromScheduled micros `db:"from_scheduled"`
	ToScheduled   micros `db:"to_scheduled"`
	By            string `db:"tagged_by"`
	At            micros `db:"tagged_at"`
}

const tagColumns = `name, table_name, from_period, to_period, from_scheduled, to_scheduled, tagged_by, tagged_at`

func (r tagRow) tag() Tag {
	return Tag{r.Name, r.Table, r.From.time(), r.To.time(), r.FromScheduled.time(), r.ToScheduled.time(), r.By, r.At.time()}
}

// SaveTag stores a tag, in place of any that the table has of the same name.
func (s *Store) SaveTag(ctx context.Context, t Tag) error {
	if t.At.IsZero() {
		t.At = time.Now()
	}
	return s.write(ctx, func(tx session) error {
		return tx.insert(ctx, `
			INSERT INTO dq_tags (`+tagColumns+`) VALUES %s
			ON CONFLICT (table_name, name) DO UPDATE SET from_period = excluded.from_period, to_period = excluded.to_period,
				from_scheduled = excluded.from_scheduled, to_scheduled = excluded.to_scheduled,
				tagged_by = excluded.tagged_by, tagged_at = excluded.tagged_at`,
			[][]any{{t.Name, t.Table, t.From, t.To, t.FromScheduled, t.ToScheduled, t.By, t.At}})
	})
}

// Tag finds a table's tag by name, or returns nil.
func (s *Store) Tag(ctx context.Context, table, name string) (*Tag, error) {
	return first(s.tags(ctx, `WHERE table_name = ? AND name = ?`, table, name))
}

// Tags lists a table's tags, oldest range first.
func (s *Store) Tags(ctx context.Context, table string) ([]Tag, error) {
	return s.tags(ctx, `WHERE table_name = ? ORDER BY to_period, name`, table)
}

func (s session) tags(ctx context.Context, clauses string, args ...any) ([]Tag, error) {
	return selectAs(ctx, s, tagRow.tag, `SELECT `+tagColumns+` FROM dq_tags `+clauses, args...)
}
