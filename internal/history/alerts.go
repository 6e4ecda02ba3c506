package history

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"
)

// AlertLifetime is how long delivery is tried. After that the news is stale.
const AlertLifetime = 3 * 24 * time.Hour

// Alert is a message that a run owes to a channel. Record reads only Channel and Payload.
type Alert struct {
	ID             int64
	RunID, Channel string
	Payload        []byte
	// Attempts counts claims, the present one included.
	Attempts    int
	LastError   string
	CreatedAt   time.Time
	DeliveredAt *time.Time
	// Abandoned alerts were never delivered, and are not tried again.
	Abandoned bool
}

const alertColumns = `id, run_id, channel, payload, attempts, last_error, created_at, expires_at, delivered_at`

type alertRow struct {
	ID          int64
	RunID       string `db:"run_id"`
	Channel     string
	Payload     []byte
	Attempts    int
	LastError   string          `db:"last_error"`
	CreatedAt   micros          `db:"created_at"`
	ExpiresAt   micros          `db:"expires_at"`
	DeliveredAt sql.Null[int64] `db:"delivered_at"`
}

func (r alertRow) alert() Alert {
	return Alert{
		ID: r.ID, RunID: r.RunID, Channel: r.Channel, Payload: r.Payload, Attempts: r.Attempts, LastError: r.LastError,
		CreatedAt: r.CreatedAt.time(), DeliveredAt: optionalTime(r.DeliveredAt),
		Abandoned: !r.DeliveredAt.Valid && !r.ExpiresAt.time().After(time.Now()),
	}
}

func (s session) saveAlerts(ctx context.Context, runID string, alerts []Alert) error {
	now := time.Now()
	rows := make([][]any, len(alerts))
	for i, a := range alerts {
		rows[i] = []any{runID, a.Channel, a.Payload, now, now.Add(AlertLifetime)}
	}
	return s.insert(ctx, `INSERT INTO dq_alerts (run_id, channel, payload, created_at, expires_at) VALUES %s`, rows)
}

// ClaimAlerts returns the undelivered alerts of some channels, oldest first. No other caller gets them
// until they are settled or the lease ends.
func (s *Store) ClaimAlerts(ctx context.Context, channels []string, lease time.Duration) ([]Alert, error) {
	if len(channels) == 0 {
		return nil, nil
	}
	now := time.Now()
	args := []any{now.Add(lease), now, now}
	for _, channel := range channels {
		args = append(args, channel)
	}
	alerts, err := selectAs(ctx, s.session, alertRow.alert, `
		UPDATE dq_alerts SET leased_until = ?, attempts = attempts + 1
		WHERE delivered_at IS NULL AND expires_at > ? AND leased_until <= ? AND channel IN `+marks(len(channels))+`
		RETURNING `+alertColumns, args...)
	slices.SortFunc(alerts, func(a, b Alert) int { return cmp.Compare(a.ID, b.ID) })
	return alerts, err
}

// SettleAlert ends a claim. Without a failure the alert is delivered; with one it may be claimed again.
// The failure's text is stored, so it must hold no secret.
func (s *Store) SettleAlert(ctx context.Context, id int64, failure error) (err error) {
	if failure == nil {
		_, err = s.exec(ctx, `UPDATE dq_alerts SET delivered_at = ?, last_error = '' WHERE id = ?`, time.Now(), id)
	} else {
		_, err = s.exec(ctx, `UPDATE dq_alerts SET leased_until = 0, last_error = ? WHERE id = ? AND delivered_at IS NULL`,
			failure.Error(), id)
	}
	return err
}

// AbandonAlert ends a claim with a failure after which the alert must not be sent again.
func (s *Store) AbandonAlert(ctx context.Context, id int64, failure error) error {
	_, err := s.exec(ctx, `UPDATE dq_alerts SET expires_at = 0, last_error = ? WHERE id = ? AND delivered_at IS NULL`,
		failure.Error(), id)
	return err
}

// Alerts lists a run's alerts, delivered or not.
func (s *Store) Alerts(ctx context.Context, runID string) ([]Alert, error) {
	return selectAs(ctx, s.session, alertRow.alert, `SELECT `+alertColumns+` FROM dq_alerts WHERE run_id = ? ORDER BY id`, runID)
}

// Undelivered counts the alerts that are still to be sent.
func (s *Store) Undelivered(ctx context.Context) (n int, err error) {
	err = s.get(ctx, &n, `SELECT count(*) FROM dq_alerts WHERE delivered_at IS NULL AND expires_at > ?`, time.Now())
	return n, err
}
