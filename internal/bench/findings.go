package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// finding is what a program says of one check. Not every program gives both parts.
type finding struct {
	Passed *bool    `json:"passed"`
	Value  *float64 `json:"value"`
}

// findings are keyed by the check's name, such as missing_order_id.
type findings map[string]finding

func readFindings(stdout []byte) (found findings, err error) {
	err = json.Unmarshal(stdout, &found)
	return found, err
}

// agree reports each way in which a peer's findings differ from ours, or give nothing to compare.
func (ours findings) agree(theirs findings, partial bool) (err error) {
	if len(theirs) == 0 {
		return errors.New("it reported no check")
	}
	all := maps.Clone(theirs)
	if !partial {
		maps.Copy(all, ours)
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a, b := ours[name], theirs[name]
		verdicts, values := a.Passed != nil && b.Passed != nil, a.Value != nil && b.Value != nil
		switch {
		case !verdicts && !values:
			err = errors.Join(err, fmt.Errorf("%s: only one side reports it", name))
		case values && !sameNumber(*a.Value, *b.Value):
			err = errors.Join(err, fmt.Errorf("%s: dqgate found %v, and the peer %v", name, *a.Value, *b.Value))
		case verdicts && *a.Passed != *b.Passed:
			err = errors.Join(err, fmt.Errorf("%s: passed is %v for dqgate, and %v for the peer", name, *a.Passed, *b.Passed))
		}
	}
	return err
}

// sameNumber allows for the order in which floats were summed. It tells apart any two counts below a billion.
func sameNumber(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(a) }

func (ours findings) failed() (n int) {
	for _, f := range ours {
		if f.Passed != nil && !*f.Passed {
			n++
		}
	}
	return n
}
