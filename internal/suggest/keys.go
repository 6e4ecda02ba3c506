package suggest

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"dqgate/internal/measure"
)

const (
	// mostKeyParts is how many columns are combined in the search for a key, and mostKeys how many keys are replayed.
	mostKeyParts = 6
	mostKeys     = 3
)

// keyRank is lower for a column that is likelier to be part of a key, and negative for one that cannot be.
func (f *profile) keyRank(c *column) int {
	class := c.Type.Class
	switch {
	case c.distinct < 2 || class == measure.Float || class == measure.Boolean || class == measure.Decimal && c.Type.Scale > 0:
		return -1
	case class == measure.Text && c.form == nil && c.longest > 24 && !namesID(c.Name):
		return -1
	case namesID(c.Name) || class == measure.UUID:
		return 0
	case namesSerial(c.Name):
		return 1
	case c.Type.Dated() || class == measure.Text:
		return 2
	default:
		return 3
	}
}

// findKeys lists the smallest sets of columns that tell the samples' rows apart. The replay has the last word.
func (p *probe) findKeys(f *profile) error {
	rows := int64(0)
	for _, c := range f.columns {
		rows = max(rows, c.present)
	}
	parts := slices.DeleteFunc(slices.Clone(f.columns), func(c *column) bool { return f.keyRank(c) < 0 || c.present*1000 < rows*999 })
	slices.SortStableFunc(parts, func(a, b *column) int { return cmp.Compare(f.keyRank(a), f.keyRank(b)) })
	for _, c := range parts {
		// Among few rows, any amount or time is unique by chance.
		if named := f.keyRank(c) <= 1 || c == f.columns[0] && c.Type.Class == measure.Text; named && c.variety >= 0.99 && len(f.keys) < mostKeys {
			f.keys = append(f.keys, []*column{c})
		}
	}
	if proven, err := p.rank(f, f.keys); err != nil || proven {
		return err
	}
	// A column that is nearly unique alone would make a key with any other.
	parts = slices.DeleteFunc(parts, func(c *column) bool { return c.variety > 0.98 && f.keyRank(c) > 1 && !c.Type.Dated() })
	parts = parts[:min(len(parts), mostKeyParts)]
	var found [][]*column
	for size := 2; size <= min(3, len(parts)) && len(found) == 0 && rows >= fewestRows; size++ {
		err := p.measure(func(read reading) {
			found = nil
			for _, choice := range combin.Combinations(len(parts), size) {
				key := make([]*column, size)
				for i, part := range choice {
					key[i] = parts[part]
				}
				if f.unique(read, key) {
					found = append(found, key)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	// The fewer values that its columns could form, the less likely a key is unique by chance.
	slices.SortStableFunc(found, func(a, b []*column) int { return cmp.Compare(room(a), room(b)) })
	_, err := p.rank(f, found)
	f.keys = append(f.keys, found[:min(len(found), mostKeys)]...)
	return err
}

// rank moves the keys that hold across partitions to the front, and reports whether there is one. Others may be unique
// in each only because it is small.
func (p *probe) rank(f *profile, keys [][]*column) (proven bool, err error) {
	var holding, others [][]*column
	err = p.measure(func(read reading) {
		holding, others = nil, nil
		for _, key := range keys {
			if read(f.pooled, duplicates(key)).Count()*2000 <= read(f.pooled, measure.Rows()).Count() {
				holding = append(holding, key)
			} else {
				others = append(others, key)
			}
		}
	})
	copy(keys, slices.Concat(holding, others))
	return len(holding) > 0, err
}

func duplicates(key []*column) measure.Measure {
	m := measure.Of(measure.Duplicates)
	for _, c := range key {
		m.Of = append(m.Of, c.Expr())
	}
	return m
}

func (f *profile) unique(read reading, key []*column) bool {
	var votes int
	for _, s := range f.samples {
		if read(s, duplicates(key)).Count() == 0 {
			votes++
		}
	}
	return 2*votes > len(f.samples)
}

func room(key []*column) float64 {
	product := 1.0
	for _, c := range key {
		product *= float64(c.distinct)
	}
	return product
}
