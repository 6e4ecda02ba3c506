{{/* Statements, by shape. Their rows begin with the keys: the partition's, and then the group's. */}}

{{define "rows"}}FROM {{sql .From}}{{with where .Where}}
WHERE {{.}}{{end}}{{end}}
{{define "key_items"}}{{range aliased "k" .Keys}}{{.}}, {{end}}{{end}}
{{define "key_names"}}{{range aliases "k" .Keys}}{{.}}, {{end}}{{end}}
{{define "by_keys"}}{{with aliases "k" .Keys}}
GROUP BY {{join ", " .}}{{end}}{{template "limit" .}}{{end}}
{{define "limit"}}{{with .Limit}}
LIMIT {{.}}{{end}}{{end}}
{{define "over_keys"}}{{with aliases "k" .Keys}}PARTITION BY {{join ", " .}}{{end}}{{end}}

{{/* One row for each distinct value, with its count in dq_n. */}}
{{define "value_counts"}}SELECT {{template "key_items" .}}{{aliased "v" .Values | join ", "}}, {{with sql .Weight}}sum({{.}}){{else}}count(*){{end}} AS dq_n
{{template "rows" .}}
GROUP BY {{template "key_names" .}}{{aliases "v" .Values | join ", "}}{{end}}

{{define "aggregate"}}
SELECT {{template "key_items" .}}{{aliased "v" .Values | join ",\n  "}}
{{template "rows" .}}{{template "by_keys" .}}
{{end}}

{{define "listing"}}
SELECT {{each .Values | join ", " | default "*"}} FROM {{sql .From}}{{with where .Where}} WHERE {{.}}{{end}}{{with .Limit}} LIMIT {{.}}{{end}}
{{end}}

{{define "distinct"}}
SELECT {{template "key_names" .}}count(*) FROM (
{{template "value_counts" .}}
) AS dq_values{{template "by_keys" .}}
{{end}}

{{define "repeats"}}
SELECT {{template "key_names" .}}sum(dq_n) - count(*) FROM (
{{template "value_counts" .}}
) AS dq_values{{template "by_keys" .}}
{{end}}

{{define "repeated_hashes"}}
{{template "value_counts" .}}
HAVING count(*) > 1{{template "limit" .}}
{{end}}

{{/* Each integer sets one bit of a 64-bit word, so there are far fewer groups than keys. */}}
{{define "dense_distinct"}}
{{$x := index .Values 0 | sql}}
SELECT {{template "key_names" .}}sum({{template "bits_set"}}) FROM (
SELECT {{template "key_items" .}}{{template "word_of" $x}} AS dq_word, {{template "bits_of" $x}} AS dq_bits
{{template "rows" .}}
GROUP BY {{template "key_names" .}}dq_word
) AS dq_words{{template "by_keys" .}}
{{end}}
{{define "word_of"}}CAST({{.}} AS BIGINT) >> 6{{end}}

{{/* The values at the two ranks around p (n - 1), and n. The params are p's numerator and denominator. */}}
{{define "neighbours"}}
{{$rank := printf "%s * (dq_all - 1)" (index .Params 0 | sql)}}{{$scale := index .Params 1 | sql}}
SELECT {{template "key_names" .}}min(CASE WHEN dq_upto * {{$scale}} > {{$rank}} THEN dq_v0 END),
  min(CASE WHEN (dq_upto - 1) * {{$scale}} > {{$rank}} THEN dq_v0 END), max(dq_all)
FROM (
SELECT {{template "key_names" .}}dq_v0, sum(dq_n) OVER ({{template "over_keys" .}}) AS dq_all,
  sum(dq_n) OVER ({{template "over_keys" .}} ORDER BY dq_v0 ROWS UNBOUNDED PRECEDING) AS dq_upto
FROM (
{{template "value_counts" .}}
) AS dq_values
) AS dq_ranks{{template "by_keys" .}}
{{end}}

{{/* The value is a condition on one column. The params are that column as text, and its name. */}}
{{define "count_by_value"}}
SELECT {{template "key_names" .}}sum(CASE WHEN {{index .Values 0 | sql}} THEN dq_n ELSE 0 END) FROM (
SELECT {{template "key_items" .}}{{index .Params 0 | sql}} AS {{index .Params 1 | sql}}, count(*) AS dq_n
{{template "rows" .}}
GROUP BY {{template "key_names" .}}{{index .Params 0 | sql}}
) AS dq_values{{template "by_keys" .}}
{{end}}

{{define "variety"}}
SELECT {{template "key_names" .}}count(DISTINCT dq_v0) FROM (
SELECT {{template "key_items" .}}{{aliased "v" .Values | join ", "}}
{{template "rows" .}}
LIMIT {{index .Params 0 | sql}}
) AS dq_head{{template "by_keys" .}}
{{end}}

{{/* The most frequent values of each partition; the param says how many. */}}
{{define "frequencies"}}
{{if .Keys}}
SELECT {{template "key_names" .}}dq_v0, dq_n FROM (
SELECT {{template "key_names" .}}dq_v0, dq_n, row_number() OVER ({{template "over_keys" .}} ORDER BY dq_n DESC, dq_v0) AS dq_rank
FROM (
{{template "value_counts" .}}
) AS dq_values
) AS dq_ranks
WHERE dq_rank <= {{index .Params 0 | sql}}
{{else}}
{{template "value_counts" .}}
ORDER BY dq_n DESC, dq_v0
LIMIT {{index .Params 0 | sql}}
{{end}}
{{end}}

{{/* The params number the buckets. */}}
{{define "histogram"}}
SELECT {{template "key_names" .}}min(dq_v0), max(dq_v0), {{if .Weight.IsZero}}count(*){{else}}sum(dq_w){{end}} FROM (
SELECT {{template "key_items" .}}{{aliased "v" .Values | join ", "}}, {{aliased "b" .Params | join ", "}}{{with sql .Weight}}, {{.}} AS dq_w{{end}}
{{template "rows" .}}
) AS dq_bucketed
GROUP BY {{template "key_names" .}}{{aliases "b" .Params | join ", "}}
{{end}}

{{/* The values are an object and its split. */}}
{{define "straddlers"}}
SELECT {{template "key_names" .}}count(*) FROM (
SELECT {{template "key_items" .}}{{index .Values 0 | sql}} AS dq_v0
{{template "rows" .}}
GROUP BY {{template "key_names" .}}dq_v0
HAVING min({{index .Values 1 | sql}}) <> max({{index .Values 1 | sql}})
) AS dq_straddlers{{template "by_keys" .}}
{{end}}

{{define "overlaps"}}
WITH dq_pairs AS (
{{template "value_counts" .}}
)
SELECT dq_a.dq_v1, dq_b.dq_v1, count(*)
FROM dq_pairs AS dq_a JOIN dq_pairs AS dq_b ON dq_a.dq_v0 = dq_b.dq_v0
WHERE dq_a.dq_v1 < dq_b.dq_v1
GROUP BY dq_a.dq_v1, dq_b.dq_v1
ORDER BY count(*) DESC, dq_a.dq_v1, dq_b.dq_v1{{template "limit" .}}
{{end}}

{{define "user_select"}}
WITH dq_partition AS (SELECT * {{template "rows" .}})
SELECT * FROM {{index .Values 0 | sql}} AS dq_select{{template "limit" .}}
{{end}}
