PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE dq_alerts (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO "dq_alerts" VALUES(1,'b10c0000','oncall',1799170967514738,1799430167514738,0,NULL,0,'',X'7B7D');
CREATE TABLE dq_approvals (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    table_name  TEXT NOT NULL,
    label       TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    approved_by TEXT NOT NULL,
    approved_at BIGINT NOT NULL,
    reason      TEXT NOT NULL,
    rebase      BOOLEAN NOT NULL
);
INSERT INTO "dq_approvals" VALUES(1,'orders','ds=2020-01-02','c28d0c804472f9d9389e48ff','oncall',1799170967515485,'known',1);
CREATE TABLE dq_check_docs (
    check_id INTEGER PRIMARY KEY REFERENCES dq_checks ON DELETE CASCADE,
    doc      TEXT NOT NULL
);
INSERT INTO "dq_check_docs" VALUES(1,'{"table":"orders","partition":"ds=2020-01-01","period":"2020-01-01T00:00:00Z","scheduled_at":"2020-01-02T00:00:00Z","verdict":"passed","rows":100,"q_score":0.99,"queries":0,"seconds":0,"results":null}');
INSERT INTO "dq_check_docs" VALUES(2,'{"table":"orders","partition":"ds=2020-01-02","period":"2020-01-02T00:00:00Z","scheduled_at":"2020-01-03T00:00:00Z","verdict":"blocked","rows":100,"q_score":0.99,"queries":0,"seconds":0,"results":null}');
CREATE TABLE dq_checks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO "dq_checks" VALUES(1,'900d0000','orders','ds=2020-01-01',1577836800000000,1577923200000000,1577923200000000,'load','scheduled','passed',0,100,0.99,0.0,2,0,0,0,0);
INSERT INTO "dq_checks" VALUES(2,'b10c0000','orders','ds=2020-01-02',1577923200000000,1578009600000000,1578009600000000,'load','scheduled','blocked',0,100,0.99,0.0,1,0,0,0,1);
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
INSERT INTO "dq_partitions" VALUES('orders','ds=2020-01-01',1577836800000000,NULL,'900d0000',1,1577923200000000,1577923200000000,'passed','e3b0c44298fc1c149afbf4c8',100,0.99,'',0.0);
INSERT INTO "dq_partitions" VALUES('orders','ds=2020-01-02',1577923200000000,NULL,'b10c0000',2,1578009600000000,1578009600000000,'blocked','c28d0c804472f9d9389e48ff',100,0.99,'',0.0);
CREATE TABLE dq_points (
    series     TEXT NOT NULL,
    period     BIGINT NOT NULL,
    table_name TEXT NOT NULL,
    reach      BIGINT NOT NULL,
    data       BYTEA,
    PRIMARY KEY (series, period)
);
INSERT INTO "dq_points" VALUES('s-keys',1577836800000000,'orders',86400000000,X'7B226E223A307D');
INSERT INTO "dq_points" VALUES('s-keys',1577923200000000,'orders',86400000000,X'7B226E223A337D');
CREATE TABLE dq_rebases (
    table_name TEXT NOT NULL,
    series     TEXT NOT NULL,
    period     BIGINT NOT NULL,
    PRIMARY KEY (table_name, series, period)
);
INSERT INTO "dq_rebases" VALUES('orders','s-keys',1577923200000000);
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
INSERT INTO "dq_results" VALUES(1,0,'keys','id','','pass',0.0,'','{"id":"keys","kind":"unique","column":"id","strength":"strong","status":"pass","value":0,"checked":null,"baseline":null,"p_value":null,"message":"","series":"s-keys"}','null');
INSERT INTO "dq_results" VALUES(1,1,'email','email','','pass',0.0,'','{"id":"email","kind":"not_null","column":"email","strength":"strong","status":"pass","value":0,"checked":null,"baseline":null,"p_value":null,"message":"","series":"s-email"}','null');
INSERT INTO "dq_results" VALUES(2,0,'keys','id','','fail',3.0,'','{"id":"keys","kind":"unique","column":"id","strength":"strong","status":"fail","value":3,"checked":null,"baseline":null,"p_value":null,"message":"","series":"s-keys"}','null');
INSERT INTO "dq_results" VALUES(2,1,'email','email','','pass',0.0,'','{"id":"email","kind":"not_null","column":"email","strength":"strong","status":"pass","value":0,"checked":null,"baseline":null,"p_value":null,"message":"","series":"s-email"}','null');
CREATE TABLE dq_runs (
    id         TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    doc        TEXT NOT NULL
);
INSERT INTO "dq_runs" VALUES('900d0000',1577923200000000,'{"run_id":"900d0000","verdict":"passed","node":"load","trigger":"scheduled","scheduled_at":"2020-01-02T00:00:00Z","started_at":"2020-01-02T00:00:00Z","seconds":0,"tables":null}');
INSERT INTO "dq_runs" VALUES('b10c0000',1578009600000000,'{"run_id":"b10c0000","verdict":"blocked","node":"load","trigger":"scheduled","scheduled_at":"2020-01-03T00:00:00Z","started_at":"2020-01-03T00:00:00Z","seconds":0,"tables":null}');
CREATE TABLE dq_schema (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "dq_schema" VALUES(1,0,1,'2027-01-05 17:42:47');
INSERT INTO "dq_schema" VALUES(2,1,1,'2027-01-05 17:42:47');
CREATE TABLE dq_settings (
    name  TEXT PRIMARY KEY,
    value BYTEA NOT NULL
);
INSERT INTO "dq_settings" VALUES('hash_key',X'584158573557415550345754545336515237574E5A5659344F4E');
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
INSERT INTO "dq_tags" VALUES('orders','v1',1577836800000000,1577836800000000,1577923200000000,1577923200000000,'release',1578009600000000);
CREATE UNIQUE INDEX dq_schema_once ON dq_schema (version_id) WHERE version_id > 0;
CREATE INDEX dq_checks_run ON dq_checks (run_id);
CREATE INDEX dq_checks_table ON dq_checks (table_name, id);
CREATE INDEX dq_checks_node ON dq_checks (node, id);
CREATE INDEX dq_results_rule ON dq_results (rule_id, check_id, status);
CREATE INDEX dq_partitions_period ON dq_partitions (table_name, period);
CREATE INDEX dq_partitions_stopped ON dq_partitions (period)
    WHERE verdict NOT IN ('passed', 'warned') OR rewriting_since IS NOT NULL;
CREATE INDEX dq_approvals_outcome ON dq_approvals (table_name, label, outcome);
CREATE INDEX dq_alerts_run ON dq_alerts (run_id);
CREATE INDEX dq_alerts_undelivered ON dq_alerts (expires_at) WHERE delivered_at IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('dq_schema',2);
INSERT INTO "sqlite_sequence" VALUES('dq_checks',2);
INSERT INTO "sqlite_sequence" VALUES('dq_alerts',1);
INSERT INTO "sqlite_sequence" VALUES('dq_approvals',1);
COMMIT;
