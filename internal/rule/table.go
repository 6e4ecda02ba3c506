package rule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// FileSource names the embedded DuckDB, which reads files as tables.
const FileSource = "(files)"

// DefaultTimeout is the longest that checking a table may take, unless it says otherwise.
const DefaultTimeout = 30 * time.Minute

// Table is one document of a rule file.
type Table struct {
	Table        partition.Template  `yaml:"table" doc:"A table or view, or a path or glob of Parquet, CSV or JSON Lines files."`
	Query        partition.Template  `yaml:"query" doc:"A SELECT to check in place of a table. It needs a name."`
	Name         string              `yaml:"name" doc:"The table's name in results and history."`
	Source       string              `yaml:"source" doc:"One of the project's sources. Optional when there is one."`
	Nodes        []string            `yaml:"nodes" doc:"The scheduler nodes that write the table."`
	Partition    partition.Spec      `yaml:"partition" doc:"column=expression, with levels joined by /."`
	CycleName    partition.Cycle     `yaml:"cycle" enum:"hour,day,month" doc:"How often a table without partitions is checked. The default is day."`
	Timezone     string              `yaml:"timezone" doc:"An IANA zone, in place of the project's."`
	Where        partition.Template  `yaml:"where" doc:"A SQL condition that narrows the rows for every rule."`
	AllowEmpty   []EmptyDay          `yaml:"allow_empty" doc:"true, or the weekdays and dates on which a partition may have no rows."`
	OnFail       result.OnFail       `yaml:"on_fail" enum:"block,quarantine,skip" doc:"What a failed strong rule does."`
	Timeout      partition.Duration  `yaml:"timeout" doc:"The longest that checking the table may take. The default is 30m."`
	Retries      *int                `yaml:"retries" doc:"How often to try again after a transient error. The default is 2."`
	Domain       string              `yaml:"domain" doc:"The group of tables whose q_score this one counts towards."`
	Weight       *float64            `yaml:"weight" doc:"The table's weight in its domain's q_score. The default is 1."`
	SchemaRef    string              `yaml:"schema_ref" doc:"A contract file, without .yml."`
	Sample       *Sample             `yaml:"sample" doc:"A sample that serves distribution and drift rules."`
	Significance Significance        `yaml:"significance" doc:"The level of statistical tests."`
	Sensitive    []string            `yaml:"sensitive" doc:"Columns, or globs, whose values are never shown."`
	Final        bool                `yaml:"final" doc:"On ClickHouse, reads the table with FINAL."`
	CSV          map[string][]string `yaml:"csv" doc:"Options for DuckDB's CSV reader, such as nullstr."`

	// The loader sets the rest. Dir is the folder that relative paths start from.
	Rules    []*Rule        `yaml:"-"`
	Zone     *time.Location `yaml:"-"`
	Dir      string         `yaml:"-"`
	File     string         `yaml:"-"`
	Contract *Contract      `yaml:"-"`
	// Outputs and References come from a pipeline stage.
	Outputs    []string `yaml:"-"`
	References []string `yaml:"-"`
}

// Sample says how to draw rows inside the engine.
type Sample struct {
	Rows     int64              `yaml:"rows" required:"true" doc:"About how many rows to draw."`
	Strategy string             `yaml:"strategy" enum:"head,random,stratified" doc:"The default is random."`
	By       string             `yaml:"by" doc:"The column of strata. The default is the contract's stratum role."`
	Quotas   map[string]float64 `yaml:"quotas" doc:"Rows, or shares of the sample, for the named strata."`
	Seed     int64              `yaml:"seed" doc:"The same seed gives the same sample on the same engine and storage."`
}

// Significance is the level of statistical tests.
type Significance struct {
	Alpha float64 `yaml:"alpha" doc:"A breach counts only with a p-value below this. The default is 0.05."`
}

// Label is the table's name in results and history.
func (t *Table) Label() string { return cmp.Or(t.Name, t.Table.String()) }

// Alpha is the level of the table's statistical tests.
func (t *Table) Alpha() float64 { return cmp.Or(t.Significance.Alpha, 0.05) }

// ScoreWeight is the table's weight in its domain.
func (t *Table) ScoreWeight() float64 { return weightOf(t.Weight) }

// ownCycle is the cycle at which the table's rows change with the scheduled time, if they do.
func (t *Table) ownCycle() (partition.Cycle, bool) {
	if cycle, ok := t.Partition.Cycle(); ok {
		return cycle, true
	}
	for _, text := range []partition.Template{t.Table, t.Query, t.Where} {
		if cycle, ok := text.Cycle(); ok {
			return cycle, true
		}
	}
	return "", false
}

// Cycle is the time from one partition to the next.
func (t *Table) Cycle() partition.Cycle {
	if cycle, ok := t.Partition.Cycle(); ok {
		return cycle
	}
	own, _ := t.ownCycle()
	return cmp.Or(t.CycleName, own, partition.Day)
}

// HasPast reports whether an earlier scheduled time selects earlier rows.
func (t *Table) HasPast() bool {
	_, ok := t.ownCycle()
	return ok
}

var periodLayouts = map[partition.Cycle]string{partition.Hour: "2006-01-02 15:00", partition.Day: "2006-01-02", partition.Month: "2006-01"}

// At is the partition that the scheduled time selects. Without one that varies, it is the scheduled day or hour.
func (t *Table) At(scheduled time.Time) partition.Partition {
	scheduled = scheduled.In(t.Zone)
	var at partition.Partition
	if len(t.Partition.Columns()) > 0 {
		at = t.Partition.At(scheduled)
	}
	if _, varies := t.Partition.Cycle(); !varies {
		at.Start = t.Cycle().Truncate(scheduled)
		at.Label = at.Start.Format(periodLayouts[t.Cycle()])
	}
	return at
}

// Earliest is the first scheduled time that selects the labelled partition.
func (t *Table) Earliest(label string) (time.Time, error) {
	if _, varies := t.Partition.Cycle(); varies {
		return t.Partition.Earliest(label, t.Zone)
	}
	if at, err := time.ParseInLocation(periodLayouts[t.Cycle()], label, t.Zone); err == nil {
		return at, nil
	}
	return time.Time{}, fmt.Errorf("%s has no partition column: name a time such as %s, or use --at",
		t.Label(), time.Now().Format(periodLayouts[t.Cycle()]))
}

// Sources names every source that the table's rules read.
func (t *Table) Sources() []string {
	sources := []string{t.Source}
	for _, r := range t.Rules {
		if reconcile, ok := r.Kind.(*Reconcile); ok {
			sources = append(sources, reconcile.Against.source(t))
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// AllowsEmpty reports whether the partition that starts then may have no rows.
func (t *Table) AllowsEmpty(start time.Time) bool {
	start = start.In(t.Zone)
	return slices.ContainsFunc(t.AllowEmpty, func(day EmptyDay) bool {
		return day == "true" || string(day) == start.Format(time.DateOnly) || string(day) == start.Weekday().String()
	})
}

// EmptyDay is true, false, a weekday or a date.
type EmptyDay string

// UnmarshalText accepts a weekday in full or by its first letters.
func (d *EmptyDay) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			*d = EmptyDay(day.String())
			return nil
		}
	}
	if at, err := partition.ParseTime(word, time.UTC); err == nil {
		word = at.Format(time.DateOnly)
	} else if word != "true" && word != "false" {
		return errors.New("expected true, a weekday such as sat, or a date such as 2027-01-01")
	}
	*d = EmptyDay(word)
	return nil
}
