// Command bench times dqgate and its peers as whole processes on the same data, checks that they find
// the same things, and prints a Markdown table. Run it inside the repository; -h lists its flags.
//
// Data and the peers' virtual environments are kept in the user's cache folder. Servers are started
// as for the tests, unless the same environment variables name them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// workloads lists every workload. Each names its own peers.
func workloads() []workload {
	// The history is filled in this process, whose memory Linux counts in later children's; so it comes last.
	return slices.Concat([]workload{largeChecks(), smallChecks(), plantedChecks(), drift(), sampledDrift(), quarantine()}, scenarios(), tours(), []workload{longHistory()})
}

// choice is a flag that picks some of a list of names; by default, all.
type choice struct{ known, chosen []string }

func (c *choice) String() string { return strings.Join(c.chosen, ",") }

func (c *choice) Set(value string) error {
	c.chosen = strings.Split(value, ",")
	for _, name := range c.chosen {
		if !slices.Contains(c.known, name) {
			return fmt.Errorf("%q is not one of %s", name, strings.Join(c.known, ", "))
		}
	}
	return nil
}

func (c *choice) offer(name string) {
	if !slices.Contains(c.known, name) {
		c.known = append(c.known, name)
		c.chosen = c.known
	}
}

func (c *choice) has(name string) bool { return slices.Contains(c.chosen, name) }

type options struct {
	workloads, engines, peers choice
	repeats                   int
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	o.peers.offer(dqgate().name)
	for _, w := range workloads() {
		o.workloads.offer(w.name)
		for _, name := range w.engines {
			o.engines.offer(name)
		}
		for _, peer := range w.peers {
			o.peers.offer(peer.name)
		}
	}
	flag.Var(&o.workloads, "workloads", "the `workloads` to run")
	flag.Var(&o.engines, "engines", "the `engines` to run them on")
	flag.Var(&o.peers, "peers", "the `peers` to run; dqgate always runs")
	flag.IntVar(&o.repeats, "repeats", 5, "timed runs of each program, after one that is not timed")
	flag.Parse()
	if o.repeats < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := benchmark(o); err != nil {
		log.Fatal(err)
	}
}

func benchmark(o options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := openLab(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	var races []race
	for _, w := range workloads() {
		for _, e := range engines() {
			if !o.workloads.has(w.name) || !o.engines.has(e.name) || !slices.Contains(w.engines, e.name) || ctx.Err() != nil {
				continue
			}
			entrants := []contender{dqgate()}
			for _, peer := range w.peers {
				if o.peers.has(peer.name) && slices.Contains(peer.engines, e.name) {
					entrants = append(entrants, peer)
				}
			}
			// One race that goes wrong does not cost the figures of the others.
			r, raceErr := runRace(l, w, e, entrants, o.repeats)
			if raceErr != nil {
				err = errors.Join(err, fmt.Errorf("%s on %s: %w", w.name, e.name, raceErr))
				continue
			}
			races = append(races, r)
		}
	}
	if len(races) == 0 && err == nil {
		return errors.New("no chosen workload runs on a chosen engine")
	}
	fmt.Print(report(races, o.repeats))
	return errors.Join(err, ctx.Err())
}
