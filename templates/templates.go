// Package templates renders queries as one engine's SQL. The standard folder holds each fragment once,
// and an engine's own file redefines only those that differ.
package templates

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"dqgate/internal/measure"
)

//go:embed standard/*.sql *.sql
var files embed.FS

// Quoter turns users' text into SQL. It is the only way that such text gets into a statement.
type Quoter interface {
	QuoteName(name string) string
	QuoteText(text string) string
	// Pattern translates an RE2 pattern into one that the engine matches against the whole value.
	Pattern(re2 string) (string, error)
	// CheckSQL refuses a user's SQL that could reach outside the parentheses that it is put in.
	CheckSQL(sql string) error
}

// Renderer is safe for concurrent use.
type Renderer struct {
	fragments *template.Template
}

// New loads the standard fragments, and those of the named engine over them.
func New(engine string, quoter Quoter) (*Renderer, error) {
	r := &Renderer{}
	var err error
	r.fragments, err = template.New("").Funcs(sprig.HermeticTxtFuncMap()).Funcs(template.FuncMap{
		"name":    quoter.QuoteName,
		"text":    quoter.QuoteText,
		"pattern": quoter.Pattern,
		"checked": func(sql string) (string, error) { return sql, userError(quoter.CheckSQL(sql)) },
		"query":   r.Query,
		"sql":     r.Expr,
		"where":   r.where,
		"each":    r.each,
		"refuse":  func(message string) (string, error) { return "", userError(errors.New(message)) },
		"aliases": aliases,
		"aliased": r.aliased,
	}).ParseFS(files, "standard/*.sql", engine+"*.sql")
	return r, err
}

// refusal is an error in what a user asked for, which reads better without the templates' own names.
type refusal struct{ error }

func userError(err error) error {
	if err == nil {
		return nil
	}
	return refusal{err}
}

// Query renders a statement.
func (r *Renderer) Query(q measure.Query) (string, error) { return r.render(q.Shape, q) }

// Expr renders an expression; an absent one is empty.
func (r *Renderer) Expr(e measure.Expr) (string, error) {
	if e.IsZero() {
		return "", nil
	}
	return r.render(e.Op, node{Expr: e, renderer: r})
}

func (r *Renderer) render(fragment string, data any) (string, error) {
	var sql strings.Builder
	if err := r.fragments.ExecuteTemplate(&sql, fragment, data); err != nil {
		if refused, ok := errors.AsType[refusal](err); ok {
			return "", refused
		}
		return "", err
	}
	return strings.TrimSpace(sql.String()), nil
}

func (r *Renderer) each(exprs []measure.Expr) ([]string, error) {
	rendered := make([]string, len(exprs))
	for i, e := range exprs {
		var err error
		if rendered[i], err = r.Expr(e); err != nil {
			return nil, err
		}
	}
	return rendered, nil
}

// tight are the conditions whose own parentheses an AND does not need.
var tight = []string{"binary", "is_null", measure.OpNotNull, "in", measure.OpNotIn, "not", "not_true", "repeated", "straddling"}

// where renders a whole condition as a person would write it, with no more parentheses than it needs.
func (r *Renderer) where(e measure.Expr) (string, error) {
	if e.Op == "junction" && e.Text == "AND" {
		parts := make([]string, len(e.Args))
		for i, arg := range e.Args {
			var err error
			if parts[i], err = r.where(arg); err != nil {
				return "", err
			}
		}
		return strings.Join(parts, " AND "), nil
	}
	sql, err := r.Expr(e)
	if slices.Contains(tight, e.Op) && strings.HasPrefix(sql, "(") {
		sql = sql[1 : len(sql)-1]
	}
	return sql, err
}

// aliases are dq_k0, dq_k1 and so on. On ClickHouse an alias hides a column of its name, hence the prefix.
func aliases(letter string, exprs []measure.Expr) []string {
	names := make([]string, len(exprs))
	for i := range exprs {
		names[i] = fmt.Sprintf("dq_%s%d", letter, i)
	}
	return names
}

// aliased renders each expression with its alias.
func (r *Renderer) aliased(letter string, exprs []measure.Expr) ([]string, error) {
	rendered, err := r.each(exprs)
	for i, alias := range aliases(letter, exprs)[:len(rendered)] {
		rendered[i] += " AS " + alias
	}
	return rendered, err
}

// node is an expression as a fragment sees it. A to D are its arguments, rendered.
type node struct {
	measure.Expr
	renderer *Renderer
}

func (n node) A() (string, error) { return n.renderer.Expr(n.Args[0]) }
func (n node) B() (string, error) { return n.renderer.Expr(n.Args[1]) }
func (n node) C() (string, error) { return n.renderer.Expr(n.Args[2]) }
func (n node) D() (string, error) { return n.renderer.Expr(n.Args[3]) }

// First is the first argument itself, for its type or its parts.
func (n node) First() measure.Expr { return n.Args[0] }

// Second is the second argument itself.
func (n node) Second() measure.Expr { return n.Args[1] }
