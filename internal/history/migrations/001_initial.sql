-- One text serves SQLite and PostgreSQL. Times are microseconds since 1970, and each doc is JSON.

-- A process that loses the race to migrate breaks this index, and rolls back.
CREATE UNIQUE INDEX dq_schema_once ON dq_schema (version_id) WHERE version_id > 0;

CREATE TABLE dq_settings (
    name  TEXT PRIMARY KEY,
    value BYTEA NOT NULL
);

CREATE TABLE dq_runs (
    id         TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    doc        TEXT NOT NULL
);

-- One partition of one table within a run. It is kept narrow, since searches scan it.
CREATE TABLE dq_checks (
    id           SERIAL_KEY,
    run_id       TEXT NOT NULL REFERENCES dq_runs ON DELETE CASCADE,
    table_name   TEXT NOT NULL,
    label        TEXT NOT NULL,
    period       BIGINT NOT NULL,
    scheduled_at BIGINT NOT NULL,
    started_at   BIGINT NOT NULL,
    node         TEXT NOT NULL,
    run_trigger  TEXT NOT NULL,
    verdict      TEXT NOT NULL,
    is_partial   BOOLEAN NOT NULL,
    row_count    BIGINT,
    q_score      DOUBLE PRECISION,
    seconds      DOUBLE PRECISION NOT NULL,
    passes       INTEGER NOT NULL,
    pendings     INTEGER NOT NULL,
    warns        INTEGER NOT NULL,
    errors       INTEGER NOT NULL,
    fails        INTEGER NOT NULL
);
CREATE INDEX dq_checks_run ON dq_checks (run_id);
CREATE INDEX dq_checks_table ON dq_checks (table_name, id);
CREATE INDEX dq_checks_node ON dq_checks (node, id);

CREATE TABLE dq_check_docs (
    check_id ROW_KEY REFERENCES dq_checks ON DELETE CASCADE,
    doc      TEXT NOT NULL
);

CREATE TABLE dq_results (
    check_id    BIGINT NOT NULL REFERENCES dq_checks ON DELETE CASCADE,
    ordinal     INTEGER NOT NULL,
    rule_id     TEXT NOT NULL,
    column_name TEXT NOT NULL,
    metric      TEXT NOT NULL,
    status      TEXT NOT NULL,
    value       DOUBLE PRECISION,
    unit        TEXT NOT NULL,
    doc         TEXT NOT NULL,
    drift_doc   TEXT NOT NULL,
    PRIMARY KEY (check_id, ordinal)
);
CREATE INDEX dq_results_rule ON dq_results (rule_id, check_id, status);

-- The status of each partition, from its latest full run. It outlives that run when runs are pruned.
CREATE TABLE dq_partitions (
    table_name      TEXT NOT NULL,
    label           TEXT NOT NULL,
    period          BIGINT NOT NULL,
    rewriting_since BIGINT,
    run_id          TEXT NOT NULL DEFAULT '',
    check_id        BIGINT NOT NULL DEFAULT 0,
    scheduled_at    BIGINT NOT NULL DEFAULT 0,
    read_at         BIGINT NOT NULL DEFAULT 0,
    verdict         TEXT NOT NULL DEFAULT '',
    outcome         TEXT NOT NULL DEFAULT '',
    row_count       BIGINT,
    q_score         DOUBLE PRECISION,
    domain_name     TEXT NOT NULL DEFAULT '',
    weight          DOUBLE PRECISION NOT NULL DEFAULT 0,
    PRIMARY KEY (table_name, label)
);
CREATE INDEX dq_partitions_period ON dq_partitions (table_name, period);
CREATE INDEX dq_partitions_stopped ON dq_partitions (period)
    WHERE verdict NOT IN ('passed', 'warned') OR rewriting_since IS NOT NULL;

CREATE TABLE dq_points (
    series     TEXT NOT NULL,
    period     BIGINT NOT NULL,
    table_name TEXT NOT NULL,
    reach      BIGINT NOT NULL,
    data       BYTEA,
    PRIMARY KEY (series, period)
);

CREATE TABLE dq_approvals (
    id          SERIAL_KEY,
    table_name  TEXT NOT NULL,
    label       TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    approved_by TEXT NOT NULL,
    approved_at BIGINT NOT NULL,
    reason      TEXT NOT NULL,
    rebase      BOOLEAN NOT NULL
);
CREATE INDEX dq_approvals_outcome ON dq_approvals (table_name, label, outcome);

CREATE TABLE dq_rebases (
    table_name TEXT NOT NULL,
    series     TEXT NOT NULL,
    period     BIGINT NOT NULL,
    PRIMARY KEY (table_name, series, period)
);

CREATE TABLE dq_tags (
    table_name     TEXT NOT NULL,
    name           TEXT NOT NULL,
    from_period    BIGINT NOT NULL,
    to_period      BIGINT NOT NULL,
    from_scheduled BIGINT NOT NULL,
    to_scheduled   BIGINT NOT NULL,
    tagged_by      TEXT NOT NULL,
    tagged_at      BIGINT NOT NULL,
    PRIMARY KEY (table_name, name)
);

CREATE TABLE dq_alerts (
    id           SERIAL_KEY,
    run_id       TEXT NOT NULL REFERENCES dq_runs ON DELETE CASCADE,
    channel      TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    leased_until BIGINT NOT NULL DEFAULT 0,
    delivered_at BIGINT,
    attempts     INTEGER NOT NULL DEFAULT 0,
    last_error   TEXT NOT NULL DEFAULT '',
    payload      BYTEA
);
CREATE INDEX dq_alerts_run ON dq_alerts (run_id);
CREATE INDEX dq_alerts_undelivered ON dq_alerts (expires_at) WHERE delivered_at IS NULL;
