{{define "matches"}} regexp_full_match({{.A}}, {{pattern .Text | text}}) {{end}}
{{/* NOT IN takes a third of the time, and means the same since no key is NULL. */}}
{{define "absent"}}
  {{if eq (len .First.Args) 1}} ({{.A}} NOT IN (SELECT {{.B}} FROM {{.C}} WHERE {{index .Args 3 | where}})) {{else}} {{template "not_exists" .}} {{end}}
{{end}}
{{/* A column declared NOCASE would otherwise group unlike its own hashes, and unlike the other engines. */}}
{{define "as_text"}}
  {{if and (eq .First.Type.Class "string") (not .First.Type.Encoded)}} ({{.A}} COLLATE "C") {{else}} CAST({{.A}} AS VARCHAR) {{end}}
{{end}}
{{define "micros"}} epoch_us({{.A}}) {{end}}
{{define "hash"}} hash({{each .Args | join ", "}}) {{end}}
{{define "hash_literal"}} {{.Text}}::UBIGINT {{end}}
{{define "count_if"}} count_if({{where .First}}) {{end}}

{{define "bits_of"}}bit_or(1::UBIGINT << (CAST({{.}} AS BIGINT) & 63)::UBIGINT){{end}}
{{define "bits_set"}}bit_count(dq_bits){{end}}

{{define "bytes"}}
{{if eq .From.Op "files"}} SELECT sum(size) FROM read_blob({{index .From.Args 0 | sql}})
{{else if eq .From.Op "table"}}
SELECT count(DISTINCT block) * (SELECT block_size FROM pragma_database_size() WHERE database_name = current_database())
FROM (SELECT unnest(list_append(additional_block_ids, block_id)) AS block FROM pragma_storage_info({{sql .From | text}}))
WHERE block >= 0
{{else}} {{refuse "a query has no table_bytes"}} {{end}}
{{end}}

{{define "describe"}} DESCRIBE SELECT * FROM {{sql .From}} {{end}}

{{/* A number below 2^30 that follows from the seed and the row's place in storage. */}}
{{define "lot"}} CAST(hash(xor(hash(rowid), hash({{.Text}}))) >> 34 AS BIGINT) {{end}}
{{define "describe_rowid"}} DESCRIBE SELECT *, rowid FROM {{sql .From}} {{end}}

{{/* Sorting distinct hashes takes half the time of a hash table of them, and less memory. */}}
{{define "repeated_hashes"}}
{{$hash := index .Values 0 | sql}}
SELECT DISTINCT {{template "key_names" .}}dq_v0 FROM (
SELECT {{template "key_names" .}}dq_v0, lag(dq_v0) OVER ({{template "over_keys" .}} ORDER BY dq_v0) AS dq_before FROM (
SELECT {{template "key_items" .}}{{$hash}} AS dq_v0
{{template "rows" .}}
) AS dq_hashes
) AS dq_sorted
WHERE dq_v0 = dq_before{{template "limit" .}}
{{end}}

{{/* The users' tables and views: schema, name, and 1 where the name alone finds it. */}}
{{define "tables"}}
SELECT table_schema, table_name, CAST(table_schema = current_schema() AS INTEGER) FROM information_schema.tables
WHERE table_catalog = current_database() ORDER BY 1, 2
{{end}}
