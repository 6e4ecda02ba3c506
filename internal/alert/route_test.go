package alert

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"dqgate/internal/result"
)

func failing(id string, rows float64) result.Result {
	return result.Result{
		ID: id, Kind: "primary_key", Column: "order_id", Strength: result.Strong, Status: result.Fail, Value: &rows,
		Message: fmt.Sprint(rows, " rows repeat a key"), Limit: "fail above 0",
		Samples: &result.Samples{Columns: []string{"order_id"}, Rows: [][]*string{{new("row-value")}}},
	}
}

func with(status result.Status, strength result.Strength, id string) result.Result {
	r := failing(id, 1)
	r.Status, r.Strength = status, strength
	return r
}

func table(partition string, results ...result.Result) result.Table {
	t := result.Table{Name: "shop.orders", Partition: partition, Results: results}
	t.Decide()
	return t
}

func runOf(tables ...result.Table) *result.Run {
	run := &result.Run{ID: "r1", Node: "load", Trigger: result.Scheduled, ScheduledAt: time.Date(2027, 1, 3, 2, 0, 0, 0, time.UTC), Tables: tables}
	run.Decide()
	return run
}

func TestWhoHearsWhat(t *testing.T) {
	check := func(results ...result.Result) *Check {
		return &Check{Node: "load", Trigger: result.Scheduled, Table: new(table("ds=2", results...))}
	}
	edit := func(c *Check, change func(*Check)) *Check { change(c); return c }
	var (
		keys     = failing("keys", 3)
		passes   = with(result.Pass, result.Strong, "keys")
		warns    = with(result.Warn, result.Strong, "keys")
		errs     = with(result.Error, result.Strong, "keys")
		weak     = with(result.Fail, result.Weak, "slow")
		byHand   = func(c *Check) { c.Node, c.Trigger = "", result.Manual }
		backfill = func(c *Check) { c.Trigger = result.Backfill }
		partial  = func(c *Check) { c.Table.Partial = true }
		crashed  = func(c *Check) { c.Table.Verdict = result.NodeFailed }
		approved = func(c *Check) { c.Table.Approval = &result.Approval{}; c.Table.Decide() }
		when     = func(statuses ...string) Subscription { return Subscription{When: statuses} }
		node     = Subscription{Nodes: []string{"lo*"}}
		all      Subscription
	)
	for name, c := range map[string]struct {
		s                   Subscription
		previous, same, now *Check
		want                string
	}{
		"a pass":                         {all, nil, nil, check(passes), ""},
		"a block":                        {all, nil, nil, check(keys), "blocked"},
		"an error":                       {all, nil, nil, check(errs), "not checked"},
		"pending":                        {when("warn", "fail"), nil, nil, check(with(result.Pending, result.Strong, "v")), ""},
		"a warning, by default":          {all, nil, nil, check(warns), ""},
		"a warning, asked for":           {when("warn"), nil, nil, check(warns), "warning"},
		"a weak failure":                 {all, nil, nil, check(weak), "warning"},
		"a weak failure, strong only":    {Subscription{Strength: "strong"}, nil, nil, check(weak), ""},
		"a table's glob":                 {Subscription{Tables: []string{"SHOP.*"}}, nil, nil, check(keys), "blocked"},
		"another table":                  {Subscription{Tables: []string{"crm.*"}}, nil, nil, check(keys), ""},
		"a file as table":                {Subscription{Tables: []string{"*"}}, nil, nil, edit(check(keys), func(c *Check) { c.Table.Name = "a/b.csv" }), "blocked"},
		"another node":                   {Subscription{Nodes: []string{"other"}}, nil, nil, check(keys), ""},
		"another trigger":                {Subscription{Triggers: []string{"scheduled"}}, nil, nil, edit(check(keys), backfill), ""},
		"a test":                         {all, nil, nil, edit(check(keys), func(c *Check) { c.Trigger = result.Test }), ""},
		"a failed node":                  {when("error"), nil, nil, edit(check(), crashed), "node failed"},
		"a failed node, fail only":       {when("fail"), nil, nil, edit(check(), crashed), ""},
		"a node that fails again":        {all, nil, edit(check(), crashed), edit(check(), crashed), ""},
		"a node that works again":        {when("node_failed"), nil, edit(check(), crashed), check(passes), "recovered"},
		"the same again":                 {all, nil, check(keys), check(keys), ""},
		"the same, approved":             {all, nil, check(keys), edit(check(keys), approved), ""},
		"the same, in a partial run":     {all, nil, check(keys, weak), edit(check(keys), partial), ""},
		"the same, but for a warning":    {all, nil, check(keys), check(keys, with(result.Warn, result.Weak, "w")), ""},
		"the same, not heard before":     {node, nil, edit(check(keys), byHand), check(keys), "blocked"},
		"another value":                  {all, nil, check(keys), check(failing("keys", 4)), "blocked"},
		"the same on the next partition": {all, check(keys), nil, check(keys), "blocked"},
		"a fix":                          {all, nil, check(keys), check(passes), "recovered"},
		"a fix checked by hand":          {node, nil, check(keys), edit(check(passes), byHand), "recovered"},
		"a good next partition":          {all, check(keys), nil, check(passes), "recovered"},
		"that partition again":           {all, check(keys), check(passes), check(passes), ""},
		"a fix of what was not heard":    {all, nil, check(warns), check(passes), ""},
		"a partial pass":                 {all, nil, check(keys), edit(check(), partial), ""},
		"a failure that became an error": {when("fail"), nil, check(weak), check(with(result.Error, result.Weak, "slow")), ""},
		"a warning that became a block":  {when("warn"), nil, check(warns), check(keys), ""},
		"a backfill's first block":       {all, edit(check(passes), backfill), nil, edit(check(keys), backfill), "blocked"},
		"its second":                     {all, edit(check(keys), backfill), nil, edit(check(failing("keys", 9)), backfill), ""},
		"another rule in it":             {all, edit(check(keys), backfill), nil, edit(check(failing("ids", 9)), backfill), "blocked"},
		"a good partition in it":         {all, edit(check(keys), backfill), nil, edit(check(passes), backfill), ""},
	} {
		run := runOf(*c.now.Table)
		run.Node, run.Trigger, c.s.To = c.now.Node, c.now.Trigger, []string{"c"}
		got := ""
		var past Past
		if c.same != nil {
			past.Same = []Check{*c.same}
		}
		if c.previous != nil {
			c.previous.Table.Partition, past.Earlier = "ds=1", []Check{*c.previous}
		}
		if digest, ok := Route(run, []Past{past}, []Subscription{c.s})["c"]; ok {
			got = digest.Entries[0].state()
		}
		if got != c.want {
			t.Errorf("%s: heard %q, want %q", name, got, c.want)
		}
	}
}

func TestOneDigestForEachChannel(t *testing.T) {
	run := runOf(table("ds=1", with(result.Warn, result.Strong, "email")), table("ds=2", failing("keys", 3)))
	digests := Route(run, make([]Past, 2), []Subscription{
		{To: []string{"team", "pager"}}, {When: []string{"warn", "fail"}, To: []string{"team"}}, {Tables: []string{"crm.*"}, To: []string{"crm"}},
	})
	team := digests["team"]
	if len(digests) != 2 || len(digests["pager"].Entries) != 1 || len(team.Entries) != 2 || len(team.Entries[0].Problems) != 1 ||
		team.Title() != "[dqgate] BLOCKED: shop.orders ds=2 and 1 more" {
		t.Errorf("%+v", digests)
	}
	if stored := string(encode(digests)); strings.Contains(stored, "row-value") {
		t.Errorf("a row's value is in %s", stored)
	}
}

func TestARunThatWasNotRecorded(t *testing.T) {
	run := runOf(table("ds=1"))
	run.Error = "the run could not be recorded"
	digests := Route(run, make([]Past, 1), []Subscription{{To: []string{"a"}}, {When: []string{"fail"}, To: []string{"b"}}})
	if text := digests["a"].Text(); len(digests) != 1 || !strings.Contains(text, "blocked: "+run.Error) || strings.Contains(text, "dqgate history") {
		t.Errorf("%d digests: %s", len(digests), text)
	}
}

func TestText(t *testing.T) {
	blocked := table("ds=2027-01-02 03", with(result.Fail, result.Weak, "slow"), failing("keys", 3))
	blocked.LastGood = "ds=2027-01-02 02"
	want := `[dqgate] BLOCKED: shop.orders ds=2027-01-02 03

shop.orders ds=2027-01-02 03: downstream is blocked.
- FAIL keys on order_id: 3 rows repeat a key (fail above 0)
- FAIL slow on order_id (weak): 1 rows repeat a key (fail above 0)
Last good: ds=2027-01-02 02

Next: fix the data, and run the task again. If the data is right, first:
dqgate approve --table shop.orders --partition 'ds=2027-01-02 03' --reason '...'
Details: dqgate history r1
(scheduled run for 2027-01-03 02:00 +00:00, node load)`
	if got := digestOf(blocked).Text(); got != want {
		t.Errorf("got:\n%s", got)
	}
}
