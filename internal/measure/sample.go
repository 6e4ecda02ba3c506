package measure

import "strconv"

// Head is the first rows of the slice where the filter holds, as a relation.
func Head(s Slice, filter Expr, rows int64) Expr {
	return Node("head", strconv.FormatInt(rows, 10), Type{}, s.From, And(s.Filter(), filter))
}

// drawRange is the number of values of a row's lot.
const drawRange = 1 << 30

// Drawn holds for about one row in every weight. It hashes the row's address in storage with the seed, so that every
// query of a run sees the same sample, whatever its plan.
func Drawn(weight Expr, seed int64) Expr {
	return Compare(Arithmetic(lot(seed), "*", weight), "<", IntLiteral(drawRange))
}

// OpLot is the op of the number that a row draws.
const OpLot = "lot"

func lot(seed int64) Expr { return Node(OpLot, strconv.FormatInt(seed, 10), BigInt) }

// Addresses is a relation that can be described only if Drawn works on the one given.
func Addresses(from Expr) Expr { return Node("addresses", "", Type{}, from, lot(0)) }
