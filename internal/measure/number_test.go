package measure

import (
	"math"
	"testing"
	"time"
)

func parse(t *testing.T, text string) Number {
	t.Helper()
	n, err := ParseNumber(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestArithmetic(t *testing.T) {
	for want, got := range map[string]Number{
		"0.3":              parse(t, "0.1").Add(parse(t, "0.2")),
		"0.1":              parse(t, "1.1").Sub(Int(1)).Div(Int(1)),
		"9007199254740993": Int(1 << 53).Add(Int(1)),
		"-2":               Ratio(-3, 2).Floor(),
		"NULL":             Int(1).Div(Int(0)).Add(Int(1)),
		"NaN":              FromFloat(math.Inf(1)).Sub(FromFloat(math.Inf(1))),
		"0.7":              FromFloat(float64(float32(0.7))).AsFloat32(),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyFloatsCompareLoosely(t *testing.T) {
	near := parse(t, "1.0000000001")
	if near.Compare(Int(1)) != 1 || near.Compare(FromFloat(1)) != 0 || FromFloat(1.00000001).Compare(Int(1)) != 1 || FromFloat(1e-300).Compare(Int(0)) != 1 {
		t.Error("floats are equal within a relative 1e-9, and nothing else is")
	}
}

func TestParseNumberRefuses(t *testing.T) {
	for _, text := range []string{"", "ten", "1/3", "0x10", "1,000", "1e999999999"} {
		if n, err := ParseNumber(text); err == nil {
			t.Errorf("%q is read as %s", text, n)
		}
	}
}

func TestNumbersAreStoredWithoutLoss(t *testing.T) {
	for _, n := range []Number{{}, Ratio(1, 3), FromFloat(0.1), NaN(), FromFloat(math.Inf(-1)), Int(math.MinInt64)} {
		stored, _ := n.MarshalText()
		var read Number
		if err := read.UnmarshalText(stored); err != nil || read.String() != n.String() || read.float != n.float || (n.Finite() && read.Cmp(n) != 0) {
			t.Errorf("%s is stored as %s, and read as %s: %v", n, stored, read, err)
		}
	}
}

func TestLimitsMoveToValuesThatTheTypeHolds(t *testing.T) {
	small, money := Type{Class: Integer, Bits: 8}, Type{Class: Decimal, Precision: 4, Scale: 2}
	for _, c := range []struct {
		typ                   Type
		operator, limit, want string
	}{
		{small, "<", "0.5", "<= 0"}, {small, ">", "-0.5", ">= 0"}, {small, "<", "-128", "< -128"}, {small, "=", "0.5", "never"},
		{small, "<", "1000", OpNotNull}, {small, ">", "1000", "never"}, {small, ">", "-1000", OpNotNull},
		{money, ">", "0.105", ">= 0.11"}, {money, "<=", "0.105", "<= 0.1"}, {money, ">=", "99.995", "never"},
		{Type{Class: Date}, ">", "3600", ">= 1970-01-02"},
	} {
		e := CompareTo(Column{Name: "x", Type: c.typ}.Expr(), c.operator, parse(t, c.limit))
		got := e.Op
		if len(e.Args) == 2 {
			got = e.Text + " " + e.Args[1].Text
		}
		if got != c.want {
			t.Errorf("%s %s %s: got %s, want %s", c.typ, c.operator, c.limit, got, c.want)
		}
	}
}

func TestKeysAreSpelledAlikeForEveryDriver(t *testing.T) {
	moment := time.Date(2027, 1, 3, 2, 0, 0, 0, time.FixedZone("", 8*3600))
	for _, c := range []struct {
		typ  Type
		cell any
		want string
	}{
		{Varchar, (*string)(nil), NullKey}, {Varchar, new("a"), "a"}, {Varchar, []byte("a"), "a"}, {Varchar, NullKey, `"\x00"`},
		{BigInt, uint64(math.MaxUint64), "18446744073709551615"}, {Type{Class: Decimal}, "1.50", "1.5"},
		{Type{Class: Instant}, moment, "2027-01-02 18:00:00"}, {Type{Class: Timestamp}, moment, "2027-01-03 02:00:00"},
		{Type{Class: Time}, "09:30:00", "09:30:00"}, {Type{Class: Time}, 9*time.Hour + time.Millisecond, "09:00:00.001"},
	} {
		if got := c.typ.Key(c.cell); got != c.want {
			t.Errorf("%s %#v: got %q, want %q", c.typ, c.cell, got, c.want)
		}
	}
}
