{{/* Values. Each fragment is named after the op of the expression that it renders. */}}

{{define "column"}} {{name .Text}} {{end}}
{{define "name"}} {{each .Args | join "."}} {{end}}
{{define "list"}} {{each .Args | join ", "}} {{end}}
{{define "varying"}} {{.A}} {{end}}
{{define "secret"}} {{.A}} {{end}}
{{define "call"}} {{.Text}}({{each .Args | join ", "}}) {{end}}
{{define "binary"}} ({{.A}} {{.Text}} {{.B}}) {{end}}

{{/* The line break ends a comment on the user's last line. */}}
{{define "user_sql"}} ({{checked .Text}}{{if or (contains "--" .Text) (contains "#" .Text) (contains "//" .Text)}}{{"\n"}}{{end}}) {{end}}

{{define "literal"}}
  {{if eq .Type.Class "integer"}} {{template "integer_literal" .}}
  {{else if eq .Type.Class "decimal"}} {{template "decimal_literal" .}}
  {{else if eq .Type.Class "float"}} {{template "float_literal" .}}
  {{else if .Type.Ordered}} {{template "time_literal" .}}
  {{else}} {{text .Text}} {{end}}
{{end}}
{{define "integer_literal"}} {{.Text}} {{end}}
{{define "decimal_literal"}} {{.Text}} {{end}}
{{define "float_literal"}} {{.Text}} {{end}}
{{define "hash_literal"}} {{.Text}} {{end}}
{{define "time_literal"}}
  {{if eq .Type.Class "timestamptz"}} TIMESTAMPTZ {{text (print .Text "+00")}}
  {{else}} {{print .Type.Class | upper}} {{text .Text}} {{end}}
{{end}}

{{define "when"}} CASE WHEN {{.A}} THEN {{.B}} END {{end}}
{{define "case"}}
  CASE {{range each .Args | chunk 2}}{{if eq (len .) 2}}WHEN {{first .}} THEN {{last .}} {{else}}ELSE {{first .}} {{end}}{{end}}END
{{end}}

{{define "as_text"}} {{if and (eq .First.Type.Class "string") (not .First.Type.Encoded)}} {{.A}} {{else}} CAST({{.A}} AS VARCHAR) {{end}} {{end}}
{{define "as_bigint"}} CAST({{.A}} AS BIGINT) {{end}}
{{define "as_float"}} CAST({{.A}} AS DOUBLE PRECISION) {{end}}
{{define "as_decimal"}} CAST({{.A}} AS DECIMAL(38, {{.Type.Scale}})) {{end}}
{{/* Engines that tell -0 from 0, or one NaN from another, redefine this. */}}
{{define "float_key"}} {{.A}} {{end}}
{{define "widen"}} {{.A}} {{end}}
{{define "length"}} length({{.A}}) {{end}}
{{define "as_instant"}} (CAST({{.A}} AS TIMESTAMP) AT TIME ZONE {{text .Text}}) {{end}}
{{define "as_wall_clock"}} ({{.A}} AT TIME ZONE {{text .Text}}) {{end}}
{{define "micros"}} (EXTRACT(EPOCH FROM {{.A}}) * 1000000) {{end}}

{{/* Relations. */}}
{{define "table"}} {{.A}} {{end}}
{{define "query"}} {{.A}} AS dq_query {{end}}
{{define "files"}} {{refuse "only DuckDB reads files as tables: remove the table's source, or name a table"}} {{end}}
{{define "unreadable"}} {{refuse .Text}} {{end}}
{{define "head"}} (SELECT * FROM {{.A}}{{with .B}} WHERE {{.}}{{end}} LIMIT {{.Text}}) AS dq_head {{end}}
{{define "addresses"}} (SELECT {{.B}} AS dq_lot FROM {{.A}}) {{template "addresses_alias"}} {{end}}
{{define "addresses_alias"}}AS dq_addresses{{end}}
{{/* As head, but it names its columns: * leaves out some that an engine computes. */}}
{{define "first_rows"}} (SELECT {{.C}} FROM {{.A}}{{with .B}} WHERE {{.}}{{end}} LIMIT {{.Text}}) AS dq_head {{end}}
