{{/* Aggregates of the shared scan. All but the counts are NULL on no rows. */}}

{{define "count_rows"}} count(*) {{end}}
{{define "count_values"}} count({{.A}}) {{end}}
{{define "count_if"}} count(*) FILTER (WHERE {{where .First}}) {{end}}
{{define "sum"}} sum({{.A}}) {{end}}
{{define "min"}} min({{.A}}) {{end}}
{{define "max"}} max({{.A}}) {{end}}
{{define "stddev"}} stddev_samp({{.A}}) {{end}}
{{define "float_quantile"}} percentile_cont({{.Text}}) WITHIN GROUP (ORDER BY {{.A}}) {{end}}

{{/* A is the key, B selects the rows that count, and C is B without the tests for NULL. */}}
{{define "count_distinct"}}
  {{if gt (len .First.Args) 1}} count(DISTINCT ({{.A}})) FILTER (WHERE {{.B}})
  {{else}} count(DISTINCT {{.A}}){{with .C}} FILTER (WHERE {{.}}){{end}} {{end}}
{{end}}
