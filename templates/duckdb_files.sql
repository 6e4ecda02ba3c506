{{/* Files as tables. The arguments of "files" are the paths, and the relation that reads them. */}}

{{define "files"}} {{.B}} {{end}}
{{define "reader"}} read_{{.Text}}({{each .Args | join ", "}}) {{end}}
{{define "values"}} [{{each .Args | join ", "}}] {{end}}
{{define "option"}} {{.Text}} = {{if eq (len .Args) 1}}{{.A}}{{else}}[{{each .Args | join ", "}}]{{end}} {{end}}
{{define "typed_option"}} {{.Text}} = { {{- range $i, $pair := each .Args | chunk 2}}{{if $i}}, {{end}}{{join ": " $pair}}{{end -}} } {{end}}
{{define "united"}} (FROM {{each .Args | join " UNION ALL BY NAME FROM "}}) {{end}}
{{define "converted"}} (SELECT *{{with .B}} REPLACE ({{.}}){{end}} FROM {{.A}}{{with .C}} WHERE {{.}}{{end}}) {{end}}
{{define "conversion"}} {{.A}} AS {{name .Text}} {{end}}
{{define "try_cast"}} TRY_CAST({{.A}} AS {{.Text}}) {{end}}
{{define "cast_to"}} CAST({{.A}} AS {{.Text}}) {{end}}
{{define "all_null"}} ({{each .Args | join " IS NULL AND "}} IS NULL) {{end}}

{{define "glob"}} SELECT file FROM glob({{sql .From}}) ORDER BY file {{end}}

{{/* The arguments are a cell, the words that may stand for NULL, and conditions that a value may fail. */}}
{{define "findings"}}
{{$cell := .A}}{{$words := len .Second.Args}}
bit_or(CASE WHEN {{$cell}} IS NULL THEN 0::BIGINT
  {{- with .B}} WHEN strlen({{$cell}}) <= 4 AND {{$cell}} IN ({{.}}) THEN 1::BIGINT << list_position([{{.}}], {{$cell}}){{end}}
  ELSE 1{{range $i, $fits := each (index .Args 2).Args}} + ((NOT {{$fits}})::BIGINT << {{add 1 $words $i}}){{end}} END)
{{end}}

{{/* The value aggregates dq_cell, over the distinct cells of each column among the params. */}}
{{define "by_cell"}}
{{$columns := each .Params | join ", "}}
SELECT dq_column, {{index .Values 0 | sql}} FROM (
SELECT DISTINCT dq_column, dq_cell FROM (SELECT {{$columns}} FROM {{sql .From}}) UNPIVOT (dq_cell FOR dq_column IN ({{$columns}}))
) GROUP BY dq_column
{{end}}
