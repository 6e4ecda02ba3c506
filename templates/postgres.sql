{{/* The C collation compares bytes, as the other engines do, and is the fastest. */}}
{{define "as_text"}} (CAST({{.A}} AS TEXT) COLLATE "C") {{end}}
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
