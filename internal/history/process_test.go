package history

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"dqgate/internal/result"
)

const (
	workerLocation = "HISTORY_WORKER_LOCATION"
	workerRuns     = "HISTORY_WORKER_RUNS"
	workerResults  = 300
	workerPoints   = 40
)

// TestMain lets the test binary act as a process that records runs.
func TestMain(m *testing.M) {
	if location := os.Getenv(workerLocation); location != "" {
		work(location)
		return
	}
	m.Run()
}

// work waits for stdin to close, and then prints each run that it has recorded and each alert that it has claimed.
func work(location string) {
	ctx := context.Background()
	fmt.Println("ready")
	must(io.Copy(io.Discard, os.Stdin))
	s := must(Open(ctx, location))
	for range len(os.Getenv(workerRuns)) {
		run := runOf(1, result.Pass, 0)
		run.Tables = append(run.Tables, runOf(2, result.Pass, 0).Tables[0])
		rand.Shuffle(2, func(i, j int) { run.Tables[i], run.Tables[j] = run.Tables[j], run.Tables[i] })
		run.Tables[1].Results = make([]result.Result, workerResults)
		var points []Point
		for _, n := range rand.Perm(workerPoints) {
			points = append(points, Point{Series: "shared", Period: day(n), Data: []byte(run.ID)})
		}
		must(0, s.Record(ctx, run, points, []Alert{{Channel: "chat"}}))
		fmt.Println("run", run.ID)
		for _, alert := range must(s.ClaimAlerts(ctx, []string{"chat"}, time.Hour)) {
			fmt.Println("alert", alert.ID)
		}
	}
	must(0, s.Close())
}

type worker struct {
	cmd *exec.Cmd
	// start is closed to let the worker begin.
	start  io.Closer
	output *bufio.Reader
}

func startWorker(t *testing.T, location string, runs int) worker {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), workerLocation+"="+location, workerRuns+"="+strings.Repeat(".", runs))
	cmd.Stderr = os.Stderr
	w := worker{cmd, must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))}
	check(t, cmd.Start())
	must(w.output.ReadString('\n'))
	return w
}

// finish adds what the worker printed to ids, by kind.
func (w worker) finish(ids map[string][]string) error {
	for line := range strings.Lines(string(must(io.ReadAll(w.output)))) {
		kind, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids[kind] = append(ids[kind], id)
	}
	return w.cmd.Wait()
}

// expectWholeRuns checks that the store holds every acknowledged run, and no part of any run without the rest.
func expectWholeRuns(t *testing.T, s *Store, acknowledged []string) {
	t.Helper()
	for _, id := range acknowledged {
		same(t, "results", len(must(s.Run(t.Context(), id)).Tables[1].Results), workerResults)
	}
	runs := count(t, s, "dq_runs")
	same(t, "checks, results and alerts",
		[]int{count(t, s, "dq_check_docs"), count(t, s, "dq_results"), count(t, s, "dq_alerts")},
		[]int{2 * runs, (2 + workerResults) * runs, runs})
	points := must(s.Points(t.Context(), "shared", day(0), day(workerPoints)))
	same(t, "points", len(points), workerPoints)
	for _, p := range points {
		same(t, "the run of a point", string(p.Data), must(s.Run(t.Context(), string(points[0].Data))).ID)
	}
}

func TestManyProcessesCreateAndShareAStore(t *testing.T) {
	const processes, runs = 32, 2
	eachLocation(t, func(t *testing.T, location string) {
		var workers []worker
		for range processes {
			workers = append(workers, startWorker(t, location, runs))
		}
		for _, w := range workers {
			check(t, w.start.Close())
		}
		ids := map[string][]string{}
		for _, w := range workers {
			check(t, w.finish(ids))
		}
		same(t, "runs recorded, and alerts claimed once", []int{len(ids["run"]), len(ids["alert"])}, []int{processes * runs, processes * runs})
		expectWholeRuns(t, opened(t, location), ids["run"])
	})
}

func TestAKillLeavesOnlyWholeRuns(t *testing.T) {
	eachLocation(t, func(t *testing.T, location string) {
		moments := rand.New(rand.NewPCG(1, 2))
		ids := map[string][]string{}
		// The first kills come early, while the store is being created.
		for round := 1; round <= 25 || len(ids["run"]) < 5; round++ {
			w := startWorker(t, location, 1000)
			check(t, w.start.Close())
			time.Sleep(time.Duration(moments.IntN(round*4000)) * time.Microsecond)
			check(t, w.cmd.Process.Kill())
			if err := w.finish(ids); w.cmd.ProcessState.Exited() {
				t.Fatalf("the worker ended by itself: %v", err)
			}
		}
		last := startWorker(t, location, 1)
		check(t, last.start.Close())
		check(t, last.finish(ids))
		expectWholeRuns(t, opened(t, location), ids["run"])
	})
}
