package measure

// Traits is what the planner needs to know of an engine.
type Traits struct {
	// MaxAggregates is the most measures that one statement holds.
	MaxAggregates int
	// MatchByValue is set where grouping by a column of few values costs less than testing each row's text.
	TestByValue bool
	// SortsToCount is set where a distinct count or a quantile is a sort, and holds its statement to one core.
	SortsToCount bool
	Isolation    Isolation
	// CostlyConnections is set where only a slow query is worth a connection of its own.
	CostlyConnections bool
	// SharesSamples is set where one statement can draw a sample once, and run several queries on it.
	SharesSamples bool
}

// Isolation is how far one session's queries see the same rows.
type Isolation int

// The levels of isolation.
const (
	// Live queries each see the table as it is then.
	Live Isolation = iota
	// Snapshot queries all see it as it was at the first.
	Snapshot
	// Locked tables cannot change while the source is open. Files that it reads can.
	Locked
)
