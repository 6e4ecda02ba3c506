package unit

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
)

// definition gives a symbol as a multiple of others.
type definition struct {
	scale, of string
	prefixed  bool
}

// definitions holds the SI's named units, those that it accepts beside them, and units of information.
var definitions = sync.OnceValue(func() map[string]definition {
	all := map[string]definition{
		"min": {"60", "s", false}, "h": {"60", "min", false}, "d": {"24", "h", false},
		"t": {"1000", "kg", false}, "ha": {"1", "hm^2", false}, "%": {"1/100", "1", false}, "ppm": {"1e-6", "1", false},
		"Wh": {"1", "W*h", true}, "Ah": {"1", "A*h", true}, "eV": {"1.602176634e-19", "J", true}, "B": {"8", "bit", true},
	}
	for symbol, of := range map[string]string{
		"rad": "1", "sr": "1", "Hz": "1/s", "N": "kg*m/s^2", "Pa": "N/m^2", "J": "N*m", "W": "J/s", "C": "A*s", "V": "W/A",
		"F": "C/V", "\u03a9": "V/A", "\u2126": "V/A", "ohm": "V/A", "S": "A/V", "Wb": "V*s", "T": "Wb/m^2", "H": "Wb/A",
		"lm": "cd*sr", "lx": "lm/m^2", "Bq": "1/s", "Gy": "J/kg", "Sv": "J/kg", "kat": "mol/s",
		"L": "dm^3", "l": "dm^3", "bps": "bit/s",
	} {
		all[symbol] = definition{"1", of, true}
	}
	return all
})

var prefixes = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"q": "1e-30", "r": "1e-27", "y": "1e-24", "z": "1e-21", "a": "1e-18", "f": "1e-15", "p": "1e-12", "n": "1e-9",
		"u": "1e-6", "\u00b5": "1e-6", "\u03bc": "1e-6", "m": "1e-3", "c": "1e-2", "d": "1e-1", "da": "1e1", "h": "1e2", "k": "1e3",
		"M": "1e6", "G": "1e9", "T": "1e12", "P": "1e15", "E": "1e18", "Z": "1e21", "Y": "1e24", "R": "1e27", "Q": "1e30",
		"Ki": "0x1p10", "Mi": "0x1p20", "Gi": "0x1p30", "Ti": "0x1p40", "Pi": "0x1p50",
	}
})

func lookUp(symbol string) (Unit, error) {
	switch symbol {
	case "":
		return Unit{}, errors.New("a symbol is missing; a pure number has the unit 1")
	case "°C", "℃", "degC":
		return Unit{}, errors.New("degrees Celsius are no multiple of a unit; use K")
	}
	if u, _, ok := unprefixed(symbol); ok {
		return u, nil
	}
	for i := range symbol {
		scale, isPrefix := prefixes()[symbol[:i]]
		if !isPrefix {
			continue
		}
		u, takesPrefix, ok := unprefixed(symbol[i:])
		if ok && takesPrefix && prefixFits(scale, u) {
			return u.scaled(scale), nil
		}
	}
	return Unit{}, fmt.Errorf("%s is unknown; letter case matters, as in ms, kW, MHz and m/s^2", symbol)
}

// prefixFits keeps binary prefixes to information, and fractions away from it: dB is not a tenth of a byte.
func prefixFits(scale string, u Unit) bool {
	if u.dimension[slices.Index(baseUnits[:], "bit")] != 0 {
		return !strings.Contains(scale, "-")
	}
	return !strings.HasPrefix(scale, "0x")
}

func unprefixed(symbol string) (u Unit, takesPrefix, ok bool) {
	if i := slices.Index(baseUnits[:], symbol); i >= 0 {
		u = one()
		u.dimension[i] = 1
		return u, true, true
	}
	d, ok := definitions()[symbol]
	if !ok {
		return u, false, false
	}
	u, err := Parse(d.of)
	if err != nil {
		panic(err) // a test reads every definition
	}
	return u.scaled(d.scale), d.prefixed, true
}

func (u Unit) scaled(by string) Unit {
	scale, _ := new(big.Rat).SetString(by)
	return u.times(Unit{scale: scale}, 1)
}
