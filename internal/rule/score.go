package rule

import (
	"maps"
	"slices"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// severalFields is the field of the rules on several columns, or on none.
const severalFields = "*"

// score is one rule's evidence on one dimension of a field.
type score struct {
	field     string
	dimension result.Dimension
	weight    float64
	// Either failed and checked count rows, or value is the score itself.
	failed, checked int64
	value           *float64
	// failing and among are the conditions behind the counts, so that a row which fails two tests counts once.
	failing, among measure.Expr
	slice          measure.Slice
}

func (c *Check) score(s score) {
	if s.field == "" {
		s.field = c.column
	}
	if s.field == "" || (s.field == c.column && len(c.finding.Columns) > 1 && strings.Contains(s.field, ", ")) {
		s.field = severalFields
	}
	s.weight, s.slice = weightOf(c.Rule.Weight), c.Slice
	if s.dimension != "" && (s.checked > 0 || s.value != nil) {
		c.finding.scores = append(c.finding.scores, s)
	}
}

// Scorecard is the q_score of a partition's fields.
type Scorecard struct {
	Fields []result.Field
	// Incomplete is set where a rule could not be checked.
	Incomplete bool
}

// Score computes q_score from the findings of a partition's other rules. It may return measure.ErrNotYet.
func Score(lookup measure.Lookup, findings []Finding) (*Scorecard, error) {
	card, reader := &Scorecard{}, &measure.Reader{Lookup: lookup}
	evidence := map[string]map[result.Dimension][]score{}
	for _, finding := range findings {
		card.Incomplete = card.Incomplete || finding.Result.Status == result.Error
		for _, s := range finding.scores {
			if evidence[s.field] == nil {
				evidence[s.field] = map[result.Dimension][]score{}
			}
			evidence[s.field][s.dimension] = append(evidence[s.field][s.dimension], s)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(evidence)) {
		field := result.Field{Name: name, Dimensions: map[result.Dimension]result.Score{}}
		for dimension, scores := range evidence[name] {
			if dimension == result.Validity {
				scores = validity(reader, scores)
			}
			field.Dimensions[dimension] = combine(scores)
			field.Weight = max(field.Weight, field.Dimensions[dimension].Weight)
		}
		card.Fields = append(card.Fields, field)
	}
	return card, reader.Err()
}

// combine pools the counted rows, and averages that with the scores that are not counts.
func combine(scores []score) result.Score {
	var failed, checked int64
	var sum, parts, weight float64
	for _, s := range scores {
		failed, checked, weight = failed+s.failed, checked+s.checked, max(weight, s.weight)
		if s.value != nil {
			sum, parts = sum+*s.value, parts+1
		}
	}
	if checked > 0 {
		sum, parts = sum+measure.Ratio(checked-failed, checked).Float64(), parts+1
	}
	return result.Score{Value: sum / parts, Weight: weight}
}

// validity merges a field's tests of the same rows into one that a row passes only by passing them all.
func validity(reader *measure.Reader, tests []score) (merged []score) {
	for len(tests) > 0 {
		all, rest := tests[0], []score(nil)
		var failing, among []measure.Expr
		for _, test := range tests {
			if test.slice.Key() != all.slice.Key() {
				rest = append(rest, test)
				continue
			}
			all.failed, all.weight = max(all.failed, test.failed), max(all.weight, test.weight)
			if test.failed > 0 {
				failing = append(failing, test.failing)
			}
			if !slices.ContainsFunc(among, func(e measure.Expr) bool { return e.Key() == test.among.Key() }) {
				among = append(among, test.among)
			}
		}
		if len(failing) > 1 {
			all.failed = reader.Read(all.slice, measure.CountOf(measure.Or(failing...))).Count()
		}
		if len(among) > 1 && all.failed > 0 {
			all.checked = reader.Read(all.slice, measure.CountOf(measure.Or(among...))).Count()
		}
		merged, tests = append(merged, all), rest
	}
	return merged
}
