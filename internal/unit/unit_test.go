package unit

import (
	"math/big"
	"strings"
	"testing"
)

func factor(from, to string) (*big.Rat, error) {
	var a, b Unit
	if err := a.UnmarshalText([]byte(from)); err != nil {
		return nil, err
	}
	if err := b.UnmarshalText([]byte(to)); err != nil {
		return nil, err
	}
	return a.Factor(b)
}

func TestFactor(t *testing.T) {
	for _, c := range [][3]string{
		{"kW", "W", "1000"}, {"ms", "s", "1/1000"}, {"µs", "us", "1"}, {"km/h", "m/s", "5/18"}, {"cm^2", "m²", "1/10000"},
		{"m/s^2", "m s⁻²", "1"}, {"m/s/s", "N/kg", "1"}, {"1/s", "kHz", "1/1000"}, {"%", "1", "1/100"}, {"kWh", "MJ", "18/5"},
		{"J/(kg*K)", "m2·s-2/K", "1"}, {"(km) (km)", "ha", "100"}, {"mL", "cm**3", "1"}, {"mg", "kg", "1/1000000"},
		{"MiB", "kB", "131072/125"}, {"Mbps", "MB/s", "1/8"}, {"min", "ms", "60000"}, {"kΩ*mA", "V", "1"}, {"dam", "m", "10"},
	} {
		if got, err := factor(c[0], c[1]); err != nil || got.RatString() != c[2] {
			t.Errorf("%s to %s = %v, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestErrors(t *testing.T) {
	for from, want := range map[string]string{
		"kW": "m^2·kg·s^-3 and s", "1": "dimensions are 1 and s", "KW": "letter case", "ft": "unknown", "mph": "unknown", "dB": "unknown",
		"Kis": "unknown", "": "missing", "m/": "missing", "10": "only number", "m^": "power", "m^99": "power", "(m": "not closed",
		"m)": "cannot read", "J/kg*K": "ambiguous", "°C": "use K", "((((km^9)^9)^9)^9)^9": "too large",
	} {
		if _, err := factor(from, "s"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", from, err, want)
		}
	}
}

func TestEveryDefinitionIsItsMultiple(t *testing.T) {
	for symbol, d := range definitions() {
		want, _ := new(big.Rat).SetString(d.scale)
		if got, err := factor(symbol, d.of); err != nil || got.Cmp(want) != 0 {
			t.Errorf("%s in %s = %v, %v", symbol, d.of, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("kg*m^2/(s³ mA)")
	f.Add("1/min")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text); err != nil || len(text) > maxLength-8 {
			return
		}
		got, err := factor("km*("+text+")", "m*("+text+")")
		if err != nil && !strings.Contains(err.Error(), "too large") && strings.Trim(text, " ") == strings.TrimSpace(text) || err == nil && got.RatString() != "1000" {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	})
}
