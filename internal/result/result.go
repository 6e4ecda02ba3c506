package result

// Status is the outcome of one rule on one column.
type Status string

// The statuses.
const (
	Pass    Status = "pass"
	Pending Status = "pending"
	Warn    Status = "warn"
	Error   Status = "error"
	Fail    Status = "fail"
)

// Severity orders statuses from pass to fail.
func (s Status) Severity() int {
	switch s {
	case Pending:
		return 1
	case Warn:
		return 2
	case Error:
		return 3
	case Fail:
		return 4
	default:
		return 0
	}
}

// Troubled reports whether the status asks for attention. Pending does not.
func (s Status) Troubled() bool { return s.Severity() >= Warn.Severity() }

// Strength says whether a rule can block.
type Strength string

// The strengths.
const (
	Strong Strength = "strong"
	Weak   Strength = "weak"
)

// Unit says how a value reads.
type Unit string

// The units. The empty unit is a plain number.
const (
	Rows     Unit = "rows"
	Fraction Unit = "fraction"
	Seconds  Unit = "seconds"
)

// Result is the outcome of one rule on one column or key. No float in it is NaN or infinite.
type Result struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// Column is a column, the columns of a key joined by ", ", or empty.
	Column string `json:"column"`
	// Metric is what was measured, such as avg(amount) or psi. With ID and Column it identifies a result in its table.
	Metric      string   `json:"metric,omitempty"`
	Description string   `json:"description,omitempty"`
	Strength    Strength `json:"strength"`
	Status      Status   `json:"status"`
	// Disabled rules run only in a test.
	Disabled bool     `json:"disabled,omitempty"`
	Value    *float64 `json:"value"`
	// Exact is the value in full, where a float64 cannot hold it.
	Exact    string   `json:"exact,omitempty"`
	Unit     Unit     `json:"unit,omitempty"`
	Checked  *int64   `json:"checked"`
	Baseline *float64 `json:"baseline"`
	// Observed is the metric itself, where Value is its change from Baseline.
	Observed *float64 `json:"observed,omitempty"`
	PValue   *float64 `json:"p_value"`
	// Limit is the rule's limit in words, such as "warn above 1%, fail above 5%".
	Limit string `json:"limit,omitempty"`
	// WarnOutside and FailOutside are the limits in Value's own terms, for charts.
	WarnOutside *Band `json:"warn_outside,omitempty"`
	FailOutside *Band `json:"fail_outside,omitempty"`
	// Expected is the forecast of a dynamic rule, whose band is FailOutside.
	Expected *float64 `json:"expected,omitempty"`
	Message  string   `json:"message"`
	// Hint says what to do next.
	Hint string `json:"hint,omitempty"`
	// SQL lists the failing rows.
	SQL string `json:"sql,omitempty"`
	// Groups holds the worst groups of a rule with `by`.
	Groups   []Group   `json:"groups,omitempty"`
	Drift    *Drift    `json:"drift,omitempty"`
	Sampling *Sampling `json:"sampling,omitempty"`
	Leaks    []Leak    `json:"leaks,omitempty"`
	// Samples are values from rows. They are shown on request, and never stored or sent.
	Samples *Samples `json:"samples,omitempty"`
	// Series names what approve --rebase would accept: these values of this rule, whatever its ID.
	Series string `json:"series,omitempty"`
}

// Blocks reports whether the result stops downstream tasks.
func (r Result) Blocks() bool {
	return r.Strength == Strong && (r.Status == Fail || r.Status == Error)
}

// Band is a span of acceptable values. A nil end is open.
type Band struct {
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

// Group is the outcome for one value of a rule's `by` column.
type Group struct {
	Key      string   `json:"key"`
	Status   Status   `json:"status"`
	Value    *float64 `json:"value"`
	Baseline *float64 `json:"baseline,omitempty"`
	Message  string   `json:"message"`
}

// Samples are a few failing rows. A nil cell is NULL.
type Samples struct {
	Columns []string    `json:"columns"`
	Rows    [][]*string `json:"rows"`
}

// Sampling describes a result that was estimated from a sample.
type Sampling struct {
	Strategy string `json:"strategy"`
	Rows     int64  `json:"rows"`
	Seed     int64  `json:"seed"`
	// Effect is how far the estimate lies past the limit; it is negative within the limit.
	Effect *float64 `json:"effect_size"`
	// Interval covers the true value with the stated Confidence. A head sample has none.
	Interval   *Band   `json:"interval"`
	Confidence float64 `json:"confidence,omitempty"`
}

// Leak counts the objects, windows or scenes that two splits share.
type Leak struct {
	Policy string    `json:"policy"`
	Splits [2]string `json:"splits"`
	Shared int64     `json:"shared"`
}

// Drift holds all that is needed to recompute a drift value.
type Drift struct {
	Measure string `json:"measure"`
	// Baseline is the rule's own word, such as last_7d, and Partitions are those that it came to.
	Baseline     string   `json:"baseline"`
	Partitions   []string `json:"partitions"`
	BaselineRows int64    `json:"baseline_rows"`
	Rows         int64    `json:"rows"`
	// BaselineMissing and Missing count NULLs; BaselineNonFinite and NonFinite count NaN and infinities.
	BaselineMissing   int64   `json:"baseline_missing"`
	Missing           int64   `json:"missing"`
	BaselineNonFinite int64   `json:"baseline_non_finite,omitempty"`
	NonFinite         int64   `json:"non_finite,omitempty"`
	BaselineSmoothing float64 `json:"baseline_smoothing,omitempty"`
	Smoothing         float64 `json:"smoothing,omitempty"`
	Bins              []Bin   `json:"bins,omitempty"`
	// BaselineCurve and Curve are the two distributions as (min, max, count) buckets, for w1, ks and ad.
	BaselineCurve [][3]float64 `json:"baseline_curve,omitempty"`
	Curve         [][3]float64 `json:"curve,omitempty"`
	// Scale divides the Wasserstein distance.
	Scale       float64  `json:"scale,omitempty"`
	Approximate bool     `json:"approximate,omitempty"`
	Moved       []string `json:"moved,omitempty"`
	Cause       string   `json:"cause,omitempty"`
}

// Bin is one bin's share of the baseline (P) and of the new partition (Q), before smoothing.
type Bin struct {
	Label string  `json:"label"`
	P     float64 `json:"p"`
	Q     float64 `json:"q"`
}
