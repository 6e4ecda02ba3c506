package history

import (
	"context"
	"fmt"
	"strings"
	"time"

	"dqgate/internal/result"
)

// Refusal is an error that says why a request does not fit the history. The store itself is sound.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Rebase says that a series' value at a period is the new normal.
type Rebase struct {
	Series string
	Period time.Time
}

// Approve lets the outcome of a partition's latest full run through, and returns the new state.
// When there is nothing to approve, the error is a Refusal.
func (s *Store) Approve(ctx context.Context, table, partition string, a result.Approval) (*State, error) {
	return s.ApproveOutcome(ctx, table, partition, "", a)
}

// ApproveOutcome is Approve for one who has seen a certain outcome: it refuses if the partition now has another.
// That outcome may be a pass, whose unmeasured dimensions of q_score a release holds against it.
func (s *Store) ApproveOutcome(ctx context.Context, table, partition, seen string, a result.Approval) (*State, error) {
	state, err := s.Latest(ctx, table, partition)
	name := table + " " + partition
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(a.Reason) == "":
		return nil, refuse("an approval needs a reason")
	case state == nil:
		return nil, refuse("%s has had no full run, so there is nothing to approve", name)
	case state.Rewriting:
		return nil, refuse("%s is being rewritten; wait for that run, or check it again if the run died", name)
	case state.Table.Verdict == result.NodeFailed:
		return nil, refuse("the command that writes %s failed, so its data was not checked; run it again", name)
	case state.Table.Verdict == result.Passed && seen == "":
		return nil, refuse("%s passed, so there is nothing to approve", name)
	case seen != "" && seen != state.Outcome:
		return nil, refuse("%s has been checked again with another outcome; look at that run first", name)
	case state.Pruned && a.Rebase:
		return nil, refuse("the run of %s has been pruned; check it again before rebasing", name)
	}
	if a.At.IsZero() {
		a.At = time.Now().UTC()
	}
	var rebases [][]any
	for _, r := range state.Table.Results {
		if a.Rebase && r.Status.Troubled() && r.Series != "" {
			rebases = append(rebases, []any{table, r.Series, state.Table.Period})
		}
	}
	err = s.write(ctx, func(tx session) error {
		_, err := tx.exec(ctx, `
			INSERT INTO dq_approvals (table_name, label, outcome, approved_by, approved_at, reason, rebase) VALUES `+marks(7),
			table, partition, state.Outcome, a.By, a.At, a.Reason, a.Rebase)
		if err != nil {
			return err
		}
		return tx.insert(ctx, `INSERT INTO dq_rebases (table_name, series, period) VALUES %s ON CONFLICT DO NOTHING`, rebases)
	})
	if err != nil {
		return nil, err
	}
	state.Approval = &a
	return state, nil
}

type approvalRow struct {
	By     string `db:"approved_by"`
	At     micros `db:"approved_at"`
	Reason string
	Rebase bool
}

// Approval is the newest approval of one outcome of a partition, or nil.
func (s *Store) Approval(ctx context.Context, table, partition, outcome string) (*result.Approval, error) {
	convert := func(r approvalRow) result.Approval {
		return result.Approval{By: r.By, At: r.At.time(), Reason: r.Reason, Rebase: r.Rebase}
	}
	return first(selectAs(ctx, s.session, convert, `
		SELECT approved_by, approved_at, reason, rebase FROM dq_approvals
		WHERE table_name = ? AND label = ? AND outcome = ? ORDER BY id DESC LIMIT 1`, table, partition, outcome))
}

type rebaseRow struct {
	Series string
	Period micros
}

// Rebases lists the values that approvals have made the new normal, oldest first.
func (s *Store) Rebases(ctx context.Context, table string) ([]Rebase, error) {
	convert := func(r rebaseRow) Rebase { return Rebase{r.Series, r.Period.time()} }
	return selectAs(ctx, s.session, convert, `SELECT series, period FROM dq_rebases WHERE table_name = ? ORDER BY period, series`, table)
}
