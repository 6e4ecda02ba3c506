// Package unit reads SI units such as ms, kW and m/s^2, and converts between them exactly.
package unit

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// Unit is a multiple of a product of powers of the base units. The zero Unit means that none was given.
type Unit struct {
	source    string
	scale     *big.Rat
	dimension dimension
}

// dimension holds the power of each of baseUnits.
type dimension [len(baseUnits)]int

var baseUnits = [...]string{"m", "g", "s", "A", "K", "mol", "cd", "bit"}

const (
	maxLength = 64
	maxPower  = 12
)

// Parse reads symbols with prefixes, joined by *, · or a space, divided by /, raised by ^ and grouped by brackets.
func Parse(s string) (Unit, error) {
	source := strings.TrimSpace(s)
	if len(source) > maxLength {
		return Unit{}, fmt.Errorf("a unit is at most %d characters long", maxLength)
	}
	p := parser{rest: source}
	u, err := p.product()
	if err == nil && p.rest != "" {
		err = fmt.Errorf("cannot read %q", p.rest)
	}
	if err != nil {
		return Unit{}, fmt.Errorf("%q is not an SI unit: %w", source, err)
	}
	u.source = source
	return u, nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *Unit) UnmarshalText(text []byte) (err error) {
	*u, err = Parse(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (u Unit) MarshalText() ([]byte, error) { return []byte(u.source), nil }

// String returns the unit as it was written.
func (u Unit) String() string { return u.source }

// IsZero reports whether no unit was given.
func (u Unit) IsZero() bool { return u.scale == nil }

// Factor returns the number by which a value in u is multiplied to give it in another unit of the same dimension.
func (u Unit) Factor(to Unit) (*big.Rat, error) {
	switch {
	case u.IsZero() || to.IsZero():
		return nil, errors.New("a conversion needs two units")
	case u.dimension != to.dimension:
		return nil, fmt.Errorf("%s cannot be converted to %s: their dimensions are %s and %s", u, to, u.dimension, to.dimension)
	}
	return new(big.Rat).Quo(u.scale, to.scale), nil
}

func (d dimension) String() string {
	var factors []string
	for i, power := range d {
		name := strings.Replace(baseUnits[i], "g", "kg", 1)
		if power == 1 {
			factors = append(factors, name)
		} else if power != 0 {
			factors = append(factors, name+"^"+strconv.Itoa(power))
		}
	}
	if factors == nil {
		return "1"
	}
	return strings.Join(factors, "·")
}

func one() Unit { return Unit{scale: big.NewRat(1, 1)} }

// times returns u · v^power.
func (u Unit) times(v Unit, power int) Unit {
	product := Unit{scale: new(big.Rat).Set(u.scale), dimension: u.dimension}
	for range power {
		product.scale.Mul(product.scale, v.scale)
	}
	for range -power {
		product.scale.Quo(product.scale, v.scale)
	}
	for i := range v.dimension {
		product.dimension[i] += v.dimension[i] * power
	}
	return product
}

type parser struct{ rest string }

// take consumes the first of the signs that comes next, after any spaces.
func (p *parser) take(signs ...string) bool {
	for _, sign := range signs {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(p.rest, " "), sign); ok {
			p.rest = strings.TrimLeft(rest, " ")
			return true
		}
	}
	return false
}

func (p *parser) takeWhile(in func(rune) bool) string {
	text := p.rest
	p.rest = strings.TrimLeftFunc(text, in)
	return text[:len(text)-len(p.rest)]
}

func (p *parser) product() (Unit, error) {
	u, sign := one(), 1
	for {
		factor, err := p.factor()
		if err != nil {
			return u, err
		}
		power, err := p.power()
		if err != nil {
			return u, err
		}
		if (factor.scale.Num().BitLen()+factor.scale.Denom().BitLen())*max(power, -power) > 2000 {
			return u, errors.New("its powers are too large")
		}
		u = u.times(factor, sign*power)
		switch next := strings.TrimLeft(p.rest, " "); {
		case p.take("/"):
			sign = -1
		case next == "" || next[0] == ')' || !p.take("*", "·", "⋅", ".") && next == p.rest:
			return u, nil
		case sign < 0:
			return u, errors.New("a product after / is ambiguous; use brackets, as in J/(kg*K)")
		}
	}
}

func (p *parser) factor() (Unit, error) {
	switch {
	case p.take("("):
		u, err := p.product()
		rest, closed := strings.CutPrefix(strings.TrimLeft(p.rest, " "), ")")
		if p.rest = rest; err == nil && !closed {
			err = errors.New("a bracket is not closed")
		}
		return u, err
	case p.take("1"):
		if strings.IndexAny(p.rest, "0123456789.") == 0 {
			return Unit{}, errors.New("the only number in a unit is 1; use a prefix, as in km")
		}
		return one(), nil
	}
	p.rest = strings.TrimLeft(p.rest, " ")
	return lookUp(p.takeWhile(func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("%°℃", r) }))
}

// power reads ^2, **2, ² or a bare 2, and is 1 if none follows.
func (p *parser) power() (int, error) {
	const plain, raised = "-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
	marked := p.take("^", "**")
	text := strings.Map(func(r rune) rune {
		if i := strings.IndexRune(raised, r); i >= 0 {
			return rune(plain[len([]rune(raised[:i]))])
		}
		return r
	}, p.takeWhile(func(r rune) bool { return strings.ContainsRune(plain+raised, r) }))
	if text == "" && !marked {
		return 1, nil
	}
	power, err := strconv.Atoi(text)
	if err != nil || power == 0 || power < -maxPower || power > maxPower {
		return 0, fmt.Errorf("a power is a whole number from -%d to %[1]d, other than 0", maxPower)
	}
	return power, nil
}
