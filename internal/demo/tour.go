package demo

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dqgate/internal/report"
	"dqgate/internal/result"
)

// recordedDays is how many days are in the history before the three that are shown.
const recordedDays = 42

// Tour is one showing of the demo. Its last partition is yesterday's, so that commands need no --at.
type Tour struct {
	Out     io.Writer
	Options report.Options
	Now     time.Time
	// Gate runs a dqgate command line, and returns its exit code.
	Gate func(out io.Writer, args ...string) int
}

// day is the date of the partition that is some days older than the last.
func (t Tour) day(age int) time.Time { return t.Now.UTC().AddDate(0, 0, -1-age) }

func (t Tour) partition(age int) string { return "ds=" + t.day(age).Format(time.DateOnly) }

// Run builds the folder and tells the story. The gate's verdicts are real, and one that is not as told is an error.
func (t Tour) Run(ctx context.Context) error {
	if err := claim(); err != nil {
		return err
	}
	kept, err := writeProject(t.Now)
	if err != nil {
		return err
	}
	for _, path := range kept {
		t.say("", "Your edited file is kept as "+path+".")
	}
	if err := buildWarehouse(ctx, t.day(0)); err != nil {
		return err
	}
	from, to := t.day(recordedDays+2).Format(time.DateOnly), t.day(3).Format(time.DateOnly)
	if err := t.expect(ctx, io.Discard, result.ExitOK, "orders", "backfill", "--node", "load_orders", "--from", from, "--to", to); err != nil {
		return err
	}
	if err := t.expect(ctx, io.Discard, result.ExitOK, "customers", "run", "--node", "load_customers"); err != nil {
		return err
	}
	t.say("", "./"+Dir+" now holds a shop's orders in DuckDB, their rules, and six weeks of recorded runs. "+
		"After each night's load, the scheduler runs the gate. Here are the last three nights.")
	for i, night := range []struct {
		title, story string
		exit         int
	}{
		{"A good day", "", result.ExitOK},
		{"A bad day", "A retried batch loaded some orders twice, and a release changed how orders are written.", result.ExitBlocked},
		{"A day that only looks good", "Most of the app's orders never arrived. Every row is valid, so only the history can tell.", result.ExitBlocked},
	} {
		args := []string{"run", "--node", "load_orders", "--partition", t.partition(2 - i)}
		t.say(fmt.Sprintf("%d. %s", i+1, night.title), night.story)
		_, _ = fmt.Fprintf(t.Out, "$ dqgate %s\n", strings.Join(args, " "))
		if err := t.expect(ctx, t.Out, night.exit, "orders", args...); err != nil {
			return err
		}
		_, _ = fmt.Fprintln(t.Out)
	}
	t.say("Try next", "")
	_, err = io.WriteString(t.Out, t.suggestions())
	return err
}

func (t Tour) say(title, text string) { _ = report.Passage(t.Out, title, text, t.Options) }

// expect runs a command on one of the demo's own rule files, whatever else has been added to the folder.
func (t Tour) expect(ctx context.Context, out io.Writer, want int, rules string, args ...string) error {
	var unseen strings.Builder
	if out == io.Discard {
		out = &unseen
	}
	code := t.Gate(out, slices.Concat(args, []string{filepath.Join(Dir, "rules", rules+".yml"), "--config", filepath.Join(Dir, "dqgate.yml")})...)
	if code != want && ctx.Err() == nil {
		return fmt.Errorf("the demo's `dqgate %s` exited %d, not %d\n%s", strings.Join(args, " "), code, want, unseen.String())
	}
	return ctx.Err()
}

func (t Tour) suggestions() string {
	var text strings.Builder
	text.WriteString("  cd " + Dir + "\n")
	for _, s := range [][2]string{
		{"read the rules", "cat rules/orders.yml"},
		{"see the failing rows of the bad day", "dqgate test --table shop.orders --partition " + t.partition(1)},
		{"replay a month, to see which rule would have blocked when", "dqgate test --table shop.orders --last 30"},
		{"list past runs, with the trend of each rule", "dqgate history --table shop.orders"},
		{"let the last day through, then ask as a downstream task would",
			"dqgate approve --table shop.orders --partition " + t.partition(0) + ` --reason outage` +
				"\n  dqgate status --table shop.orders --partition " + t.partition(0)},
		{"browse it all", "dqgate serve"},
	} {
		text.WriteString("  # " + s[0] + "\n  " + s[1] + "\n")
	}
	return text.String()
}
