package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/web/chart"
)

//go:embed templates/*.html assets/openapi.yaml
var files embed.FS

//go:embed assets/style.css
var style string

// page is what every template gets.
type page struct {
	Title, Nav string
	// Bare pages have no navigation.
	Bare bool
	Project
	// Problem is why the project does not load. The history can be read all the same.
	Problem error
	Data    any
}

func (s *Server) page(title, nav string) page {
	p := page{Title: title, Nav: nav}
	if p.Project, p.Problem = s.Gate.Project(); p.Zone == nil {
		p.Zone = time.UTC
	}
	return p
}

// When formats a time in the project's zone.
func (p page) When(t time.Time) string { return t.In(p.Zone).Format("2006-01-02 15:04 MST") }

func render(w http.ResponseWriter, code int, name string, p page) error {
	var body bytes.Buffer
	err := writePage(&body, name, p)
	if err == nil {
		send(w, code, "text/html; charset=utf-8", body.Bytes())
	}
	return err
}

func writePage(w io.Writer, name string, p page) error {
	return templates().ExecuteTemplate(w, name, p)
}

// contentPolicy allows the one style sheet, and no script.
func contentPolicy() string {
	sum := sha256.Sum256([]byte(style))
	return "default-src 'none'; img-src data:; form-action 'self'; base-uri 'none'; style-src 'sha256-" +
		base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"policy":     contentPolicy,
		"count":      report.Count[int64],
		"rows":       func(n int64) string { return report.Plural(n, "row") },
		"plural":     report.Plural[int],
		"duration":   report.Duration,
		"number":     report.Number,
		"percent":    report.Percent,
		"pvalue":     report.PValue,
		"quantity":   report.Quantity,
		"score":      score,
		"value":      report.Value,
		"gauge":      chart.Gauge,
		"bars":       chart.Bars,
		"curves":     chart.Curves,
		"join":       strings.Join,
		"words":      func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"shortID":    func(id string) string { return id[:min(len(id), 8)] },
		"clip":       clip,
		"measured":   measured,
		"standing":   partitionStanding,
		"approvable": approvable,
		"runLink":    runLink,
		"tableLink":  tableLink,
	}).ParseFS(files, "templates/*.html"))
})

// partitionStanding is a partition's verdict, or what has overtaken it.
func partitionStanding(p history.Partition) string {
	switch {
	case p.Rewriting:
		return report.Rewriting
	case p.Approved:
		return report.Approved
	default:
		return string(p.Verdict)
	}
}

func tableLink(table string) string { return "/table?" + url.Values{"name": {table}}.Encode() }

func runLink(id, table, partition string) string {
	return "/runs/" + url.PathEscape(id) + "?" + url.Values{"table": {table}, "partition": {partition}}.Encode()
}

// ruleLink lacks the partition's label, which goes at its end.
func ruleLink(table string, rule history.RuleKey) string {
	return "/rule?" + url.Values{"table": {table}, "id": {rule.ID}, "column": {rule.Column}, "metric": {rule.Metric}}.Encode() + "&partition="
}

// measured names a result's column and metric, without saying the column twice.
func measured(column, metric string) []string {
	if strings.Contains(metric, "("+column+")") {
		column = ""
	}
	return slices.DeleteFunc([]string{column, metric}, func(name string) bool { return name == "" })
}

// clip keeps a value that is a whole document from swamping the page.
func clip(value string) string {
	const longest = 200
	if runes := []rune(value); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return value
}

// axisLabel is a partition's values without their columns' names.
func axisLabel(partition string) string {
	levels := strings.Split(partition, "/")
	for i, level := range levels {
		if _, value, ok := strings.Cut(level, "="); ok {
			levels[i] = value
		}
	}
	return strings.Join(levels, " ")
}

// score takes a q_score that may be absent, or one that never is.
func score(value any) string {
	if v, ok := value.(float64); ok {
		return report.Score(&v)
	}
	return report.Score(value.(*float64))
}
