{{/* The C collation compares bytes, as the other engines do, and is the fastest. */}}
{{define "as_text"}} ({{if and (eq .First.Type.Class "string") (not .First.Type.Encoded)}}{{.A}}{{else}}CAST({{.A}} AS TEXT){{end}} COLLATE "C") {{end}}
{{define "as_decimal"}} CAST({{.A}} AS NUMERIC) {{end}}
{{define "float_literal"}} CAST({{text .Text}} AS DOUBLE PRECISION) {{end}}
{{define "is_nan"}} ({{.A}} = 'NaN') {{end}}
{{define "is_finite"}} ({{.A}} NOT IN ('NaN', 'Infinity', '-Infinity')) {{end}}
{{define "matches"}} ({{.A}} ~ {{pattern .Text | text}}) {{end}}

{{/* Each part's hash seeds the next. */}}
{{define "hash"}}
  {{$seed := "0"}}
  {{range .Args}}
    {{if eq .Type.Class "integer"}} {{$seed = printf "hashint8extended(%s, %s)" (sql .) $seed}}
    {{else if eq .Type.Class "string"}} {{$seed = printf "hashtextextended(%s, %s)" (sql .) $seed}}
    {{else if eq .Type.Class "uuid"}} {{$seed = printf "uuid_hash_extended(%s, %s)" (sql .) $seed}}
    {{else}} {{$seed = printf "hash_array_extended(ARRAY[%s], %s)" (sql .) $seed}} {{end}}
  {{end}}
  {{$seed}}
{{end}}

{{define "bits_of"}}bit_or(1::BIGINT << ({{.}} & 63)::INT){{end}}
{{define "bits_set"}}bit_count(dq_bits::BIT(64)){{end}}

{{define "bytes"}}
{{if ne .From.Op "table"}} {{refuse "a query has no table_bytes"}} {{end}}
{{$table := printf "%s::regclass" (sql .From | text)}}
SELECT sum(pg_total_relation_size(oid)) FROM pg_class
WHERE relkind IN ('r', 'm') AND (oid = {{$table}} OR oid IN (SELECT relid FROM pg_partition_tree({{$table}})))
{{end}}

{{/* A number below 2^30 that follows from the seed and the row's place in storage. */}}
{{define "lot"}} (hashtidextended(ctid, {{.Text}}) & 1073741823) {{end}}

{{define "tables"}}
SELECT nspname::TEXT, relname::TEXT, pg_table_is_visible(c.oid)::INT FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
ORDER BY 1, 2
{{end}}

{{/* Joining the parts on FALSE stacks answers that have different columns. */}}
{{define "drawn_rows"}} dq_drawn {{end}}
{{define "shared_sample"}}
WITH dq_drawn AS MATERIALIZED (SELECT ctid, {{each .Values | join ", " | default "*"}} {{template "rows" .}})
SELECT * FROM{{range $i, $part := .Parts}}
{{if $i}}FULL JOIN {{end}}(SELECT 1, * FROM (
{{query $part}}
) AS dq_part) AS dq_part{{$i}}{{if $i}} ON FALSE{{end}}{{end}}
{{end}}

{{/* An array that does not start at 1 keeps its own spelling, which shows its bounds. */}}
{{define "element_texts"}}
  CASE WHEN array_lower({{.A}}, 1) <> 1 THEN CAST({{.A}} AS TEXT) ELSE CAST(to_json(CAST({{.A}} AS TEXT[])) AS TEXT) END
{{end}}

{{/* Under OR or CASE, a subquery too large for work_mem would be run again for each row. */}}
{{define "with_lookups"}} {{each .Args | join "\n"}} {{end}}
{{define "found"}} (dq_found{{.Text}} IS NOT NULL) {{end}}
{{define "missed"}} (dq_found{{.Text}} IS NULL) {{end}}
{{define "lookup"}}
  {{$ours := each .First.Args}}{{$letter := print "l" .Text "_"}}
  LEFT JOIN (SELECT {{aliased $letter .Second.Args | join ", "}}, 1 AS dq_found{{.Text}} FROM {{.C}} WHERE {{.D}}
  GROUP BY {{aliases $letter .Second.Args | join ", "}}{{with index .Args 4 | sql}} HAVING {{.}}{{end}}) AS dq_lookup{{.Text}} ON
  {{- range $i, $alias := aliases $letter .Second.Args}}{{if $i}} AND{{end}} {{$alias}} = {{index $ours $i}}{{end}}
{{end}}
