// Package web is the console, the HTTP API and the HTML report.
package web

import (
	"context"
	"slices"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// Gate is what the server needs of the project. Each call sees the files as they are now.
// Errors that are the request's fault are of the type BadRequest, and no error holds a secret.
type Gate interface {
	Project() (Project, error)
	// Preview names the partition that a request selects in one table, without reading the warehouse.
	Preview(ctx context.Context, r Request) (Preview, error)
	// Peek reads a little of that partition.
	Peek(ctx context.Context, r Request) (gate.Peek, error)
	// Status says what the history holds of that partition.
	Status(ctx context.Context, r Request) (report.Standing, error)
	// Run checks, records and alerts.
	Run(ctx context.Context, r Request) (*result.Run, error)
	// Test checks, and leaves no trace.
	Test(ctx context.Context, r Request) (*result.Run, error)
	// DeliverAlerts tries the alerts that earlier runs could not send.
	DeliverAlerts(ctx context.Context) error
}

// Request selects among the project's tables and their partitions. It has no room for SQL, a DSN or a path.
type Request struct {
	Node, Table string
	// At and Partition are as the flags --at and --partition.
	At, Partition  string
	Trigger        result.Trigger
	SchedulerRunID string
	// Last is the number of partitions to replay in a test.
	Last int
}

// BadRequest says what is wrong with a request.
type BadRequest string

func (b BadRequest) Error() string { return string(b) }

// Project is the rule files in brief.
type Project struct {
	Zone          *time.Location
	Tables        []Table
	Subscriptions []alert.Subscription
}

func (p Project) table(name string) *Table {
	if i := slices.IndexFunc(p.Tables, func(t Table) bool { return t.Name == name }); i >= 0 {
		return &p.Tables[i]
	}
	return nil
}

func (p Project) subscriptions(table string) []alert.Subscription {
	return slices.DeleteFunc(slices.Clone(p.Subscriptions), func(s alert.Subscription) bool { return !s.CoversTable(table) })
}

// Table is one table's rule file in brief.
type Table struct {
	Name, Source, File string
	// Partition is the expression, or empty for a table that is checked whole.
	Partition string
	Nodes     []string
	Rules     int
}

// Preview is the partition that a scheduled time selects.
type Preview struct {
	Partition   string
	ScheduledAt time.Time
}
