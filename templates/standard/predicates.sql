{{/* Conditions. Each is wrapped or binds tightly, so that any of them can stand inside another. */}}

{{define "never"}} FALSE {{end}}
{{define "junction"}} ({{each .Args | join (print " " .Text " ")}}) {{end}}
{{define "not"}} (NOT {{.A}}) {{end}}
{{define "not_true"}} ({{.A}} IS NOT TRUE) {{end}}
{{define "is_null"}} ({{.A}} IS NULL) {{end}}
{{define "not_null"}} ({{.A}} IS NOT NULL) {{end}}
{{define "is_nan"}} isnan({{.A}}) {{end}}
{{define "is_finite"}} isfinite({{.A}}) {{end}}
{{define "in"}} ({{.A}} IN ({{.B}})) {{end}}
{{define "not_in"}} ({{.A}} NOT IN ({{.B}})) {{end}}

{{/* The parent's columns are renamed, so that the child's can be told from them. */}}
{{define "absent"}} {{template "not_exists" .}} {{end}}
{{define "not_exists"}}
  {{$key := each .First.Args}}
  NOT EXISTS (SELECT 1 FROM (SELECT {{aliased "p" .Second.Args | join ", "}} FROM {{.C}} WHERE {{index .Args 3 | where}}) AS dq_parent WHERE
  {{- range $i, $alias := aliases "p" .Second.Args}}{{if $i}} AND{{end}} {{$alias}} = {{index $key $i}}{{end}})
{{end}}

{{define "member"}}IN{{end}}
{{define "repeated"}}
  (({{.A}}) {{template "member"}} (SELECT {{.A}} FROM {{.B}} WHERE {{index .Args 2 | where}} GROUP BY {{.A}} HAVING count(*) > 1))
{{end}}
{{define "straddling"}}
  ({{.A}} {{template "member"}} (SELECT {{.A}} FROM {{.C}} WHERE {{index .Args 3 | where}} GROUP BY {{.A}} HAVING min({{.B}}) <> max({{.B}})))
{{end}}
