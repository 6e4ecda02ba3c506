package web

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const scrapeTimeout = 10 * time.Second

type metrics struct {
	runs    *prometheus.CounterVec
	handler http.Handler
}

func newMetrics(s *Server) *metrics {
	runs := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "dqgate_server_runs_total", Help: "Runs started through this server's API, by verdict.",
	}, []string{"verdict"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(runs, stateCollector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &metrics{runs, promhttp.HandlerFor(registry, promhttp.HandlerOpts{})}
}

// stateCollector reads the history at each scrape, and so covers the runs of every process that shares it.
type stateCollector struct{ *Server }

func (stateCollector) Describe(chan<- *prometheus.Desc) {}

func (c stateCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	if err := c.collect(ctx, out); err != nil {
		out <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
}

func (c stateCollector) collect(ctx context.Context, out chan<- prometheus.Metric) error {
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("dqgate_"+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	truth := map[bool]float64{true: 1}
	_, problem := c.Gate.Project()
	gauge("project_valid", "Whether the project and rule files load.", truth[problem == nil], nil)
	gauge("server_runs_active", "Runs and test runs in progress.", float64(len(c.queue.running)), nil)
	gauge("server_runs_waiting", "Runs and test runs that wait for a turn.", float64(c.queue.waiting.Load()), nil)

	_, held, err := c.Store.Held(ctx, 0)
	if err != nil {
		return err
	}
	gauge("held_partitions", "Partitions that stop their downstream tasks.", float64(held), nil)
	undelivered, err := c.Store.Undelivered(ctx)
	if err != nil {
		return err
	}
	gauge("undelivered_alerts", "Alerts that are still to be sent.", float64(undelivered), nil)

	tables, err := c.recent(ctx, 2)
	for name, partitions := range tables {
		table, newest := prometheus.Labels{"table": name}, partitions[len(partitions)-1]
		gauge("table_held", "Whether the newest partition stops its downstream tasks.", truth[!newest.Lets()], table)
		if newest.RunID == "" {
			newest = partitions[0] // The newest is being written for the first time.
		}
		if newest.RunID != "" {
			gauge("table_checked_timestamp_seconds", "When the newest checked partition was checked.", float64(newest.CheckedAt.Unix()), table)
		}
		if newest.QScore != nil {
			gauge("table_q_score", "The q_score of the newest checked partition.", *newest.QScore, table)
		}
		if newest.Rows != nil {
			gauge("table_rows", "The rows in the newest checked partition.", float64(*newest.Rows), table)
		}
	}
	return err
}
