package dialects

import "testing"

func TestCheckSQL(t *testing.T) {
	standard, escaping := Syntax{Quotes: `'"`}, Syntax{Backslashes: true, Quotes: "'\"`", LineComments: []string{"//"}}
	for _, c := range []struct {
		sql                string
		standard, escaping bool
	}{
		{`a < f(b, (c))`, true, true},
		{`s <> ');' AND "a)""b" = 'it''s'`, true, true},
		{"a -- ); don't\n> 0", true, true},
		{`a /* ) /* ; */ ' */ > 0`, true, true},
		{`s = $q$);'$q$ AND a$b$ = $1`, true, true},
		{`s = E'\')'`, true, true},
		{`s = 'a\'`, true, false},
		{`s = 'a\')'`, false, true},
		{"`)` > 0 // )", false, true},
		{"a --\r)", false, true},
		{`1=1); DROP TABLE t; --`, false, false},
		{`1=1) OR (1=1`, false, false},
		{`a; b`, false, false},
		{`(a`, false, false},
		{`a /* b`, false, false},
		{`$q$ a`, false, false},
		{"a\x00", false, false},
	} {
		if a, b := standard.CheckSQL(c.sql), escaping.CheckSQL(c.sql); (a == nil) != c.standard || (b == nil) != c.escaping {
			t.Errorf("%q: got %v and %v, want it accepted: %t and %t", c.sql, a, b, c.standard, c.escaping)
		}
	}
}
