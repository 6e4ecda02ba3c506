package report

import (
	"cmp"
	"slices"
	"strings"

	"dqgate/internal/result"
)

// measuredDimensions splits the dimensions into those that some field measures and the names of the others.
func measuredDimensions(fields []result.Field) (measured []result.Dimension, unmeasured []string) {
	missing := (&result.Table{Fields: fields}).Unmeasured()
	for _, dimension := range result.Dimensions {
		if slices.Contains(missing, dimension) {
			unmeasured = append(unmeasured, string(dimension))
		} else {
			measured = append(measured, dimension)
		}
	}
	return measured, unmeasured
}

// fieldTable lists fields, lowest score first, under a heading.
func fieldTable(fields []result.Field, dimensions []result.Dimension) [][]string {
	rows := [][]string{{"field", "q_score"}}
	for _, dimension := range dimensions {
		rows[0] = append(rows[0], string(dimension))
	}
	for _, f := range slices.SortedStableFunc(slices.Values(fields), func(a, b result.Field) int { return cmp.Compare(a.QScore, b.QScore) }) {
		row := []string{cell(f.Name), Score(&f.QScore)}
		for _, dimension := range dimensions {
			if score, ok := f.Dimensions[dimension]; ok {
				row = append(row, Score(&score.Value))
			} else {
				row = append(row, Absent)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// scoreWords is a table's q_score with what it leaves out.
func scoreWords(t result.Table) string {
	text := Score(t.QScore)
	if _, unmeasured := measuredDimensions(t.Fields); t.QScore != nil && len(unmeasured) > 0 {
		text += " (not measured: " + strings.Join(unmeasured, ", ") + ")"
	}
	return text
}

const mostFields = 5

// scores shows the table's q_score, and the fields that lower it.
func (p *page) scores(t result.Table) {
	p.wrap("  "+p.dim.Styled(pad("q_score", statusWidth)), scoreWords(t))
	var shown []result.Field
	var perfect []string
	for _, f := range t.Fields {
		if f.QScore < 1 || p.Verbose {
			shown = append(shown, f)
		} else {
			perfect = append(perfect, cell(f.Name))
		}
	}
	if len(shown) > 0 {
		dimensions, _ := measuredDimensions(shown)
		rows := fieldTable(shown, dimensions)
		most := min(len(shown), p.most(mostFields))
		rows[0] = p.heading(rows[0]...)
		p.hang(indent, columns("lrrrrrr", rows[:1+most]))
		if most < len(shown) {
			p.line(indent + p.dim.Styled("and "+Count(len(shown)-most)+" more below 1.000"))
		}
	}
	if len(perfect) > 0 {
		p.wrap(indent, "1.000 in "+List(perfect, 8))
	}
}

func domainWords(domains []result.Domain) string {
	parts := make([]string, len(domains))
	for i, d := range domains {
		parts[i] = Clean(d.Name) + " " + Score(&d.QScore)
	}
	return strings.Join(parts, ", ")
}
