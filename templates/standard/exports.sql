{{/* Fragments of the statement that exports rows. */}}

{{define "utc_text"}} regexp_replace(CAST({{.A}} AT TIME ZONE 'UTC' AS VARCHAR), '(\d)$', '\1+00') {{end}}
{{/* An array as JSON, with each element as text. */}}
{{define "element_texts"}} CAST(to_json(CAST({{.A}} AS VARCHAR[])) AS VARCHAR) {{end}}
{{define "rank"}} row_number() OVER (PARTITION BY {{.A}} ORDER BY {{.B}}) {{end}}

{{/* Found and missed hold a condition with a subquery. An engine may join that subquery's lookup instead. */}}
{{define "with_lookups"}} {{.A}} {{end}}
{{define "found"}} {{.A}} {{end}}
{{define "missed"}} {{.A}} {{end}}
