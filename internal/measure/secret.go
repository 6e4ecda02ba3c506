package measure

import "slices"

const opSecret = "secret"

// Secret marks an expression that holds values of a sensitive column.
func Secret(e Expr) Expr { return Node(opSecret, "", e.Type, e) }

// Redacted is the query as it may be shown or stored, and whether that differs from the query itself.
func (q Query) Redacted() (redacted Query, differs bool) {
	var redact func(e Expr) Expr
	each := func(exprs []Expr) []Expr {
		exprs = slices.Clone(exprs)
		for i := range exprs {
			exprs[i] = redact(exprs[i])
		}
		return exprs
	}
	redact = func(e Expr) Expr {
		if e.Op == opSecret {
			differs = true
			return Literal(Varchar, "(sensitive)")
		}
		e.Args = each(e.Args)
		return e
	}
	q.Where, q.Weight, q.Values, q.Params = redact(q.Where), redact(q.Weight), each(q.Values), each(q.Params)
	q.Parts = slices.Clone(q.Parts)
	for i, part := range q.Parts {
		var hidden bool
		q.Parts[i], hidden = part.Redacted()
		differs = differs || hidden
	}
	return q, differs
}
