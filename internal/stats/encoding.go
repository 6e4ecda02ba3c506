package stats

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
)

// MarshalText packs the summary. As a list of numbers it would be twice as long, and far slower to read back.
func (s Summary) MarshalText() ([]byte, error) {
	packed := make([]byte, 0, 20*len(s))
	var last uint64
	for _, b := range s {
		// Neighbours share their leading bits, which the varints then leave out.
		low, high := math.Float64bits(b.Min), math.Float64bits(b.Max)
		for _, word := range [...]uint64{low ^ last, high ^ low, uint64(b.Count)} {
			packed = binary.AppendUvarint(packed, word)
		}
		last = high
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText undoes MarshalText.
func (s *Summary) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*s = nil
	var last uint64
	for len(packed) > 0 {
		var words [3]uint64
		for i := range words {
			var size int
			if words[i], size = binary.Uvarint(packed); size <= 0 {
				return errors.New("a stored summary is cut short")
			}
			packed = packed[size:]
		}
		low := words[0] ^ last
		last = words[1] ^ low
		*s = append(*s, Bucket{math.Float64frombits(low), math.Float64frombits(last), int64(words[2])})
	}
	return nil
}
