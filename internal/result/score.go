package result

import "slices"

// Dimension is one side of q_score.
type Dimension string

// The dimensions.
const (
	Completeness Dimension = "completeness"
	Validity     Dimension = "validity"
	Consistency  Dimension = "consistency"
	Timeliness   Dimension = "timeliness"
	Accuracy     Dimension = "accuracy"
)

// Dimensions lists every dimension in the order that reports show them.
var Dimensions = []Dimension{Completeness, Validity, Consistency, Timeliness, Accuracy}

// Score is one measured dimension of a field.
type Score struct {
	Value  float64 `json:"value"`
	Weight float64 `json:"weight"`
}

// Field is the q_score of a column, or of "*" for rules on several. A dimension that is absent was not measured.
type Field struct {
	Name       string              `json:"field"`
	QScore     float64             `json:"q_score"`
	Weight     float64             `json:"weight"`
	Dimensions map[Dimension]Score `json:"dimensions"`
}

// Domain is the q_score of the tables that name one domain.
type Domain struct {
	Name   string  `json:"domain"`
	QScore float64 `json:"q_score"`
}

// Mean is the weighted mean of scores, or nil when they weigh nothing.
func Mean(scores []Score) *float64 {
	var sum, weight float64
	for _, s := range scores {
		sum += s.Value * s.Weight
		weight += s.Weight
	}
	if weight == 0 {
		return nil
	}
	return new(sum / weight)
}

// Rescore computes each field's q_score from its dimensions, and the table's from its fields.
func (t *Table) Rescore() {
	var fields []Score
	for i := range t.Fields {
		field := &t.Fields[i]
		var measured []Score
		for _, dimension := range Dimensions {
			if score, ok := field.Dimensions[dimension]; ok {
				measured = append(measured, score)
			}
		}
		if mean := Mean(measured); mean != nil {
			field.QScore = *mean
			fields = append(fields, Score{Value: *mean, Weight: field.Weight})
		}
	}
	t.QScore = Mean(fields)
}

// Rescore computes each domain's q_score from its tables.
func (r *Run) Rescore() {
	var names []string
	scores := map[string][]Score{}
	for _, t := range r.Tables {
		if t.Domain != "" && t.QScore != nil {
			names = append(names, t.Domain)
			scores[t.Domain] = append(scores[t.Domain], Score{Value: *t.QScore, Weight: t.Weight})
		}
	}
	slices.Sort(names)
	r.Domains = nil
	for _, name := range slices.Compact(names) {
		if mean := Mean(scores[name]); mean != nil {
			r.Domains = append(r.Domains, Domain{Name: name, QScore: *mean})
		}
	}
}

// Unmeasured lists the dimensions that no field of the table has.
func (t *Table) Unmeasured() []Dimension {
	return slices.DeleteFunc(slices.Clone(Dimensions), func(dimension Dimension) bool {
		return slices.ContainsFunc(t.Fields, func(f Field) bool { _, ok := f.Dimensions[dimension]; return ok })
	})
}
