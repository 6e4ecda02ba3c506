package web

import (
	"fmt"
	"html"
	"html/template"
	"net/url"
	"strings"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// grid is a table's rules by its partitions, oldest first.
type grid struct {
	Table   string
	Columns []gridColumn
	Rows    []gridRow
}

type gridColumn struct{ Partition, Status, Link string }

type gridRow struct {
	Rule history.RuleKey
	Link string
	// Warns and Fails count partitions. Fails includes errors.
	Warns, Fails int
	// Cells is built here, since a template takes too long over thousands of them.
	Cells template.HTML
}

func (g grid) First() string { return axisLabel(g.Columns[0].Partition) }
func (g grid) Last() string  { return axisLabel(g.Columns[len(g.Columns)-1].Partition) }

func (g *grid) add(row history.GridRow, link string) {
	added := gridRow{Rule: row.Rule, Link: link}
	var cells strings.Builder
	for i, cell := range row.Cells {
		partition := g.Columns[i].Partition
		tip := html.EscapeString(partition + ": " + string(cell.Status) + ", " + report.Quantity(cell.Value, cell.Unit))
		switch status := html.EscapeString(string(cell.Status)); {
		case status == "":
			cells.WriteString(`<i title="not run"></i>`)
		case link == "":
			fmt.Fprintf(&cells, `<i class="%s" title="%s"></i>`, status, tip)
		default:
			fmt.Fprintf(&cells, `<a class="%s" title="%s" href="%s"></a>`, status, tip, html.EscapeString(link+url.QueryEscape(partition)))
		}
		if cell.Status == result.Warn {
			added.Warns++
		} else if cell.Status.Troubled() {
			added.Fails++
		}
	}
	added.Cells = template.HTML(cells.String())
	g.Rows = append(g.Rows, added)
}

func historyGrid(table string, partitions []history.Partition, rows []history.GridRow) grid {
	g := grid{Table: table}
	for _, p := range partitions {
		column := gridColumn{Partition: p.Label, Status: partitionStanding(p)}
		if p.RunID != "" {
			column.Link = runLink(p.RunID, table, p.Label)
		}
		g.Columns = append(g.Columns, column)
	}
	for _, row := range rows {
		g.add(row, ruleLink(table, row.Rule))
	}
	return g
}

// replayGrids has a grid for each table of which a run checked several partitions.
func replayGrids(run *result.Run) (grids []grid) {
	var names []string
	byName := map[string][]result.Table{}
	for _, t := range run.Tables {
		if byName[t.Name] = append(byName[t.Name], t); len(byName[t.Name]) == 2 {
			names = append(names, t.Name)
		}
	}
	for _, name := range names {
		g, tables := grid{Table: name}, byName[name]
		var rules []history.RuleKey
		cells := map[history.RuleKey][]history.Cell{}
		for i, t := range tables {
			g.Columns = append(g.Columns, gridColumn{Partition: t.Partition, Status: string(t.Verdict)})
			for _, r := range t.Results {
				rule := history.KeyOf(r)
				if cells[rule] == nil {
					rules, cells[rule] = append(rules, rule), make([]history.Cell, len(tables))
				}
				cells[rule][i] = history.Cell{Status: r.Status, Value: r.Value, Unit: r.Unit}
			}
		}
		for _, rule := range rules {
			g.add(history.GridRow{Rule: rule, Cells: cells[rule]}, "")
		}
		grids = append(grids, g)
	}
	return grids
}
