openapi: 3.1.0
info:
  title: dqgate
  version: "1"
  description: >-
    Starts runs, tells whether a partition may be read, and lists the history. A run or a status answers 200 only
    when downstream tasks may go on. Unknown parameters are refused.
security:
  - token: []
  - {}
paths:
  /api/v1/runs:
    post:
      operationId: startRun
      summary: Check, record and alert, as `dqgate run` does, and answer when the run has ended
      description: The parameters may also be sent in the query. Give `node` or `table`.
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/RunRequest"}}
          application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/RunRequest"}}
      responses:
        "200":
          description: Downstream may run.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "409":
          description: A strong rule failed. Do not retry.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "503":
          description: A strong rule could not be checked, or the server is shutting down. A retry may help.
          content:
            application/json:
              schema: {anyOf: [{$ref: "#/components/schemas/Run"}, {$ref: "#/components/schemas/Error"}]}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/history:
    get:
      operationId: listRuns
      summary: List past runs, last recorded first, with one entry for each table and partition
      parameters:
        - {name: table, in: query, schema: {type: string}}
        - {name: node, in: query, schema: {type: string}}
        - {name: rule, in: query, schema: {type: string}}
        - {name: partition, in: query, description: Any part of the label., schema: {type: string}}
        - name: status
          in: query
          description: A verdict; or a result's status, that of `rule` if it is given.
          schema: {anyOf: [{$ref: "#/components/schemas/Verdict"}, {$ref: "#/components/schemas/Status"}]}
        - {name: trigger, in: query, schema: {$ref: "#/components/schemas/Trigger"}}
        - {name: since, in: query, description: The earliest start., schema: {$ref: "#/components/schemas/Time"}}
        - {name: until, in: query, description: The latest start. A date includes its whole day., schema: {$ref: "#/components/schemas/Time"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - {name: before, in: query, description: Set by `next`., schema: {type: integer}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [checks]
                properties:
                  checks: {type: array, items: {$ref: "#/components/schemas/Check"}}
                  next: {type: string, description: "The path and query of the next page, if there is one."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}:
    get:
      operationId: getRun
      summary: Read a whole run
      parameters:
        - {name: id, in: path, required: true, description: A run's id or a unique prefix of it., schema: {type: string}}
      responses:
        "200":
          description: The run, whatever its verdict.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/status:
    get:
      operationId: getStatus
      summary: Ask whether a partition may be read, as `dqgate status` does
      parameters:
        - {name: table, in: query, required: true, schema: {type: string}}
        - {name: at, in: query, description: The scheduled time. The default is now., schema: {$ref: "#/components/schemas/Time"}}
        - {name: partition, in: query, description: In place of `at`., example: ds=2027-01-02, schema: {type: string}}
      responses:
        "200":
          description: The latest full run passed, warned or was approved.
          content: {application/json: {schema: {$ref: "#/components/schemas/PartitionStatus"}}}
        "409":
          description: The partition is blocked, or its node failed.
          content: {application/json: {schema: {$ref: "#/components/schemas/PartitionStatus"}}}
        "503":
          description: The partition was never checked, could not be checked, or is being rewritten.
          content: {application/json: {schema: {$ref: "#/components/schemas/PartitionStatus"}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200": {description: The text exposition format.}
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the server can read its history
      security: []
      responses:
        "200": {description: It can.}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed when the server was started with DQGATE_TOKEN.}
  responses:
    Error:
      description: >-
        400 for a wrong request, 401 without the token, 404 for an unknown run, 413 for a body over 64 KiB,
        429 when too many runs wait, and 500 when the project's files or the history cannot be read.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    Time:
      type: string
      description: RFC 3339, or a date with or without a time in the project's zone.
      examples: ["2027-01-03T02:00:00Z", "2027-01-03", "2027-01-03 02:00", "20270103020000"]
    Verdict: {type: string, enum: [passed, warned, blocked, errored, node_failed]}
    Status: {type: string, enum: [pass, pending, warn, error, fail]}
    Trigger: {type: string, enum: [scheduled, backfill, test, manual]}
    RunRequest:
      type: object
      additionalProperties: false
      properties:
        node: {type: string, description: Checks every table that names this node.}
        table: {type: string, description: The name of a table in the project.}
        at: {$ref: "#/components/schemas/Time"}
        partition: {type: string, description: In place of `at`., examples: [ds=2027-01-02]}
        trigger: {$ref: "#/components/schemas/Trigger"}
        scheduler_run_id: {type: string}
    PartitionStatus:
      type: object
      required: [table, partition, status, may_run]
      properties:
        table: {type: string}
        partition: {type: string}
        status: {type: string, enum: [passed, warned, approved, blocked, errored, node_failed, rewriting, unchecked]}
        may_run: {type: boolean}
        run_id: {type: string}
        approval: {$ref: "#/components/schemas/Approval"}
    Approval:
      type: object
      required: [by, at, reason]
      properties:
        by: {type: string}
        at: {type: string, format: date-time}
        reason: {type: string}
        rebase: {type: boolean}
    Check:
      type: object
      description: One partition of one table within a run. The last five fields count its results.
      required: [run_id, table, partition, verdict]
      properties:
        run_id: {type: string}
        table: {type: string}
        partition: {type: string}
        period: {type: string, format: date-time}
        scheduled_at: {type: string, format: date-time}
        started_at: {type: string, format: date-time}
        node: {type: string}
        trigger: {$ref: "#/components/schemas/Trigger"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        partial: {type: boolean, description: Only some of the rules ran.}
        rows: {type: [integer, "null"]}
        q_score: {type: [number, "null"]}
        seconds: {type: number}
        pass: {type: integer}
        pending: {type: integer}
        warn: {type: integer}
        error: {type: integer}
        fail: {type: integer}
    Run:
      type: object
      description: The document of `--format json`. It has more fields than are listed here.
      required: [run_id, verdict, node, trigger, scheduled_at, tables]
      properties:
        run_id: {type: string}
        verdict: {$ref: "#/components/schemas/Verdict"}
        node: {type: string}
        trigger: {$ref: "#/components/schemas/Trigger"}
        scheduler_run_id: {type: string}
        scheduled_at: {type: string, format: date-time}
        started_at: {type: string, format: date-time}
        seconds: {type: number}
        error: {type: string}
        tables: {type: array, items: {$ref: "#/components/schemas/Table"}}
    Table:
      type: object
      required: [table, partition, verdict, rows, q_score, queries, results]
      properties:
        table: {type: string}
        partition: {type: string}
        verdict: {$ref: "#/components/schemas/Verdict"}
        rows: {type: [integer, "null"]}
        q_score: {type: [number, "null"]}
        queries: {type: integer}
        last_good: {type: string}
        approval: {$ref: "#/components/schemas/Approval"}
        results: {type: array, items: {$ref: "#/components/schemas/Result"}}
    Result:
      type: object
      required: [id, kind, column, strength, status, value, checked, baseline, p_value, message]
      properties:
        id: {type: string}
        kind: {type: string}
        column: {type: string}
        metric: {type: string}
        strength: {type: string, enum: [strong, weak]}
        status: {$ref: "#/components/schemas/Status"}
        value: {type: [number, "null"]}
        checked: {type: [integer, "null"]}
        baseline: {type: [number, "null"]}
        p_value: {type: [number, "null"]}
        limit: {type: string}
        message: {type: string}
        hint: {type: string}
        sql: {type: string, description: Lists the failing rows.}
