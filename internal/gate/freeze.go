package gate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// Release says what a range of partitions must meet to be frozen, and under what name.
type Release struct {
	Tag, By string
	// MinScore is the lowest q_score that a partition may have.
	MinScore float64
	// Unmeasured are the dimensions of q_score that the release can do without.
	Unmeasured []result.Dimension
	// Move lets a tag that exists name another range.
	Move bool
}

// Frozen is the outcome of a release. The tag is saved only if there are no obstacles.
type Frozen struct {
	Tag        string     `json:"tag"`
	Table      string     `json:"table"`
	From       string     `json:"from"`
	To         string     `json:"to"`
	Partitions int        `json:"partitions"`
	Frozen     bool       `json:"frozen"`
	Obstacles  []Obstacle `json:"obstacles"`
}

// Obstacle is one reason why some partitions cannot be frozen.
type Obstacle struct {
	Partitions []string `json:"partitions"`
	Reason     string   `json:"reason"`
	Remedy     string   `json:"remedy"`
	// Unchecked is set where a run may yet find nothing wrong.
	Unchecked bool `json:"unchecked,omitempty"`
}

// ExitCode ranks a fault in the data over a partition that is still to be checked.
func (f *Frozen) ExitCode() int {
	switch {
	case f.Frozen:
		return result.ExitOK
	case slices.ContainsFunc(f.Obstacles, func(o Obstacle) bool { return !o.Unchecked }):
		return result.ExitBlocked
	default:
		return result.ExitErrored
	}
}

func (f *Frozen) add(partition string, o Obstacle) {
	i := slices.IndexFunc(f.Obstacles, func(other Obstacle) bool { return other.Reason == o.Reason })
	if i < 0 {
		i, f.Obstacles = len(f.Obstacles), append(f.Obstacles, o)
	}
	f.Obstacles[i].Partitions = append(f.Obstacles[i].Partitions, partition)
}

// Freeze names the places as a baseline, if their recorded runs allow. A wrong request gives a history.Refusal.
func (g *Gate) Freeze(ctx context.Context, places []Place, release Release) (*Frozen, error) {
	if err := oneTable(places); err != nil {
		return nil, err
	}
	first, last := places[0].entry(), places[len(places)-1].entry()
	tag := history.Tag{Name: release.Tag, Table: first.Name, From: first.Period, To: last.Period,
		FromScheduled: first.ScheduledAt, ToScheduled: last.ScheduledAt, By: release.By}
	if err := g.checkTag(ctx, tag, release.Move, places[0].table.Zone); err != nil {
		return nil, err
	}
	frozen := &Frozen{Tag: tag.Name, Table: tag.Table, From: first.Partition, To: last.Partition, Partitions: len(places), Obstacles: []Obstacle{}}
	empty := 0
	for _, p := range places {
		entry := p.entry()
		state, err := g.History.Latest(ctx, entry.Name, entry.Partition)
		if err != nil {
			return nil, err
		}
		s := standing(entry, state)
		if s.Verdict == result.Passed && s.Rows != nil && *s.Rows == 0 {
			empty++
			continue
		}
		for _, o := range release.obstacles(s, state != nil && state.Pruned) {
			frozen.add(entry.Partition, o)
		}
	}
	if empty == len(places) {
		frozen.add(last.Partition, Obstacle{Reason: "there are no rows to compare with", Remedy: "choose partitions that have rows"})
	}
	if frozen.Frozen = len(frozen.Obstacles) == 0; !frozen.Frozen {
		return frozen, nil
	}
	return frozen, g.History.SaveTag(ctx, tag)
}

func (g *Gate) checkTag(ctx context.Context, tag history.Tag, move bool, zone *time.Location) error {
	if !regexp.MustCompile(`^[\pL\pN][\pL\pN._@+/-]*$`).MatchString(tag.Name) {
		return history.Refusal(fmt.Sprintf("%q is not a tag; use letters, digits and . _ @ + / -, as in v1.2", tag.Name))
	}
	old, err := g.History.Tag(ctx, tag.Table, tag.Name)
	if old != nil && !move && (!old.From.Equal(tag.From) || !old.To.Equal(tag.To)) {
		return history.Refusal(fmt.Sprintf("%s already has the tag %s, for %s to %s; --force moves it",
			tag.Table, tag.Name, old.From.In(zone).Format(time.DateOnly), old.To.In(zone).Format(time.DateOnly)))
	}
	return err
}

// obstacles holds a partition to a stricter standard than a run does: no approval excuses a fail, even a weak one.
func (r Release) obstacles(s report.Standing, pruned bool) (found []Obstacle) {
	const check = "check it with dqgate run or dqgate backfill"
	if reason := s.Reason(); reason != "" {
		return []Obstacle{{Reason: reason, Remedy: check, Unchecked: true}}
	}
	if pruned {
		return []Obstacle{{Reason: "its run has been pruned", Remedy: check, Unchecked: true}}
	}
	rules := func(status result.Status) string {
		var ids []string
		for _, r := range s.Results {
			if r.Status == status && !slices.Contains(ids, r.ID) {
				ids = append(ids, r.ID)
			}
		}
		return strings.Join(ids, ", ")
	}
	if ids := rules(result.Fail); ids != "" {
		found = append(found, Obstacle{Reason: ids + " failed", Remedy: "mend the data or the rule, and check it again; an approval does not excuse a fail"})
	}
	if s.QScore != nil && *s.QScore < r.MinScore-1e-12 {
		found = append(found, Obstacle{Reason: fmt.Sprintf("q_score %s is below %v", report.Score(s.QScore), r.MinScore), Remedy: "mend the data, and check it again"})
	}
	if s.Approval != nil {
		return found
	}
	if ids := rules(result.Error); ids != "" {
		found = append(found, Obstacle{Reason: ids + " could not be checked", Remedy: "check it again, or accept it with dqgate approve"})
	}
	if ids := rules(result.Warn); ids != "" {
		found = append(found, Obstacle{Reason: ids + " warned", Remedy: "accept it with dqgate approve"})
	}
	var unmeasured, accepted []string
	for _, dimension := range s.Unmeasured() {
		if accepted = append(accepted, string(dimension)); !slices.Contains(r.Unmeasured, dimension) {
			unmeasured = append(unmeasured, string(dimension))
		}
	}
	if len(unmeasured) > 0 {
		found = append(found, Obstacle{Reason: "no rule measures " + strings.Join(unmeasured, ", "),
			Remedy: "add such rules, or accept that with dqgate approve or --unmeasured " + strings.Join(accepted, ",")})
	}
	return found
}
