package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"dqgate/internal/result"
)

// outcomeOf names what an approval lets through. Some failures have no value to tell them apart, such as a change
// from 0, a collapsed column or a changed type; these are known by what was seen.
func outcomeOf(t *result.Table) string {
	var seen []string
	for _, r := range t.Results {
		if r.Status == result.Fail && r.Value == nil && r.Exact == "" && len(r.Groups) == 0 {
			if r.Observed != nil {
				seen = append(seen, fmt.Sprintf("%q %q %q %.10g", r.ID, r.Column, r.Metric, *r.Observed))
			} else if r.Checked != nil {
				seen = append(seen, fmt.Sprintf("%q %q %q %d", r.ID, r.Column, r.Metric, *r.Checked))
			}
		}
		for _, g := range r.Groups {
			if r.Status == result.Fail && g.Status == result.Fail && g.Value == nil {
				seen = append(seen, fmt.Sprintf("%q %q %q %q %q", r.ID, r.Column, r.Metric, g.Key, g.Message))
			}
		}
	}
	if len(seen) == 0 {
		return t.Outcome()
	}
	slices.Sort(seen)
	sum := sha256.Sum256([]byte(t.Outcome() + strings.Join(seen, "\n")))
	return fmt.Sprintf("%x", sum[:12])
}

// ApprovalOf finds the approval that covers a partition which has just been checked, or returns nil. An approved
// block stays approved while the same rules block with the same values, whatever becomes of the warnings beside them.
func (s *Store) ApprovalOf(ctx context.Context, t *result.Table) (*result.Approval, error) {
	approval, err := s.Approval(ctx, t.Name, t.Partition, outcomeOf(t))
	if approval != nil || err != nil || !slices.ContainsFunc(t.Results, result.Result.Blocks) {
		return approval, err
	}
	latest, err := s.Latest(ctx, t.Name, t.Partition)
	if latest == nil {
		return nil, err
	}
	if approval = cmp.Or(latest.Approval, latest.Table.Approval); approval == nil {
		return nil, nil
	}
	var then, now result.Table
	for _, r := range t.Results {
		if r.Blocks() {
			now.Results = append(now.Results, r)
		}
	}
	for _, r := range latest.Table.Results {
		// A rule that this run leaves out, or that the rebase has satisfied, need not block again.
		i := slices.IndexFunc(t.Results, func(other result.Result) bool { return KeyOf(other) == KeyOf(r) })
		excused := (i < 0 && t.Partial) || (i >= 0 && !t.Results[i].Blocks() && approval.Rebase && r.Series != "")
		if r.Blocks() && !excused {
			then.Results = append(then.Results, r)
		}
	}
	if outcomeOf(&then) != outcomeOf(&now) {
		return nil, nil
	}
	return approval, nil
}
