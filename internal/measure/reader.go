package measure

import "errors"

// ErrNotYet says that a value has been asked for, and will be there after the next round of queries.
var ErrNotYet = errors.New("not measured yet")

// Lookup returns a value, its error, or ErrNotYet.
type Lookup func(Slice, Measure) (Value, error)

// Reader lets code ask for all that it can foresee, and then check once whether it may go on.
// Code that stops on Err is run again from its start after each round.
type Reader struct {
	Lookup Lookup
	err    error
}

// Read returns the value, or the zero Value and leaves the reason in Err.
func (r *Reader) Read(s Slice, m Measure) Value {
	value, err := r.Lookup(s, m)
	r.Stop(err)
	return value
}

// Stop records an error, if there is one. The first real error outranks ErrNotYet.
func (r *Reader) Stop(err error) {
	if err != nil && (r.err == nil || errors.Is(r.err, ErrNotYet)) {
		r.err = err
	}
}

// Err is nil only if every value read so far is there.
func (r *Reader) Err() error { return r.err }
