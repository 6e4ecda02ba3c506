{{define "table"}} {{.A}}{{if .Text}} FINAL{{end}} {{end}}

{{/* A bare number beyond 64 bits is a float. */}}
{{define "integer_literal"}} {{if gt .Type.Bits 64}} to{{if not (hasPrefix "-" .Text)}}U{{end}}Int256({{text .Text}}) {{else}} {{.Text}} {{end}} {{end}}
{{define "decimal_literal"}} toDecimal{{if gt .Type.Precision 38}}256{{else}}128{{end}}({{text .Text}}, {{.Type.Scale}}) {{end}}
{{/* A DateTime without a zone is a wall clock, as the server shows it; so is a literal without one. */}}
{{define "time_literal"}}
  {{if eq .Type.Class "date"}} toDate32({{text .Text}})
  {{else if eq .Type.Class "time"}} CAST({{text .Text}} AS Time64(6))
  {{else}} toDateTime64({{text .Text}}, 6{{if eq .Type.Class "timestamptz"}}, 'UTC'{{end}}) {{end}}
{{end}}

{{define "as_text"}} {{if and (eq .First.Type.Class "string") (not .First.Type.Encoded)}} {{.A}} {{else}} toString({{.A}}) {{end}} {{end}}
{{define "as_bigint"}} toInt64({{.A}}) {{end}}
{{define "as_float"}} toFloat64({{.A}}) {{end}}
{{define "as_decimal"}} toDecimal{{if gt .First.Type.Precision 38}}256{{else}}128{{end}}({{.A}}, {{.Type.Scale}}) {{end}}
{{define "float_key"}} if(isNaN({{.A}}), nan, {{.A}} + 0) {{end}}
{{define "length"}} lengthUTF8({{.A}}) {{end}}
{{define "as_instant"}} toDateTime64(toString({{.A}}), 6, {{text .Text}}) {{end}}
{{define "as_wall_clock"}} toDateTime64(toString(toTimeZone({{.A}}, {{text .Text}})), 6, 'UTC') {{end}}
{{define "micros"}}
  {{if eq .First.Type.Class "date"}} (toInt64(toInt32(toDate32({{.A}}))) * 86400000000)
  {{else if eq .First.Type.Class "time"}} toInt64(CAST({{.A}} AS Nullable(Decimal(18, 6))) * 1000000)
  {{else if eq .First.Type.Class "timestamp"}} (toUnixTimestamp64Micro(toDateTime64({{.A}}, 6)) + toInt64(timeZoneOffset({{.A}})) * 1000000)
  {{else}} toUnixTimestamp64Micro(toDateTime64({{.A}}, 6)) {{end}}
{{end}}

{{/* A sum keeps its argument's width, and wraps around. */}}
{{define "widen"}}
  {{if eq .Type.Class "decimal"}} {{if gt .Type.Precision 18}} toDecimal256({{.A}}, {{.Type.Scale}}) {{else}} {{.A}} {{end}}
  {{else if gt .Type.Bits 64}} toInt256({{.A}})
  {{else if eq .Type.Bits 64}} toInt128({{.A}})
  {{else}} {{.A}} {{end}}
{{end}}

{{define "not_true"}} (NOT ifNull({{.A}}, 0)) {{end}}
{{define "is_nan"}} isNaN({{.A}}) {{end}}
{{define "is_finite"}} isFinite({{.A}}) {{end}}
{{define "not_in"}} ({{.A}} IS NOT NULL AND {{.A}} NOT IN ({{.B}})) {{end}}
{{define "matches"}} match({{.A}}, {{pattern .Text | text}}) {{end}}

{{/* Without GLOBAL, each shard would look only among its own rows. */}}
{{define "member"}}GLOBAL IN{{end}}
{{define "absent"}} (({{.A}}) GLOBAL NOT IN (SELECT {{.B}} FROM {{.C}} WHERE {{index .Args 3 | where}})) {{end}}

{{define "count_if"}} countIf({{where .First}}) {{end}}
{{define "sum"}} sumOrNull({{.A}}) {{end}}
{{define "min"}} minOrNull({{.A}}) {{end}}
{{define "max"}} maxOrNull({{.A}}) {{end}}
{{define "stddev"}} stddevSampStable({{.A}}) {{end}}
{{define "float_quantile"}} quantileExactInclusive({{.Text}})({{.A}}) {{end}}
{{define "count_distinct"}} {{with .C}} uniqExactIf({{$.A}}, {{.}}) {{else}} uniqExact({{.A}}) {{end}} {{end}}
{{define "hash"}} cityHash64({{range $i, $part := .Args}}{{if $i}}, {{end}}assumeNotNull({{sql $part}}){{end}}) {{end}}

{{define "word_of"}}bitShiftRight(toUInt64(assumeNotNull({{.}})), 6){{end}}
{{define "bits_of"}}groupBitOr(bitShiftLeft(toUInt64(1), bitAnd(toUInt64(assumeNotNull({{.}})), 63))){{end}}
{{define "bits_set"}}bitCount(dq_bits){{end}}

{{define "bytes"}}
{{if ne .From.Op "table"}} {{refuse "a query has no table_bytes"}} {{end}}
{{$name := (index .From.Args 0).Args}}
SELECT total_bytes FROM system.tables
WHERE engine != 'Distributed' AND name = {{text (last $name).Text}} AND database = {{if gt (len $name) 1}}{{text (first $name).Text}}{{else}}currentDatabase(){{end}}
{{end}}

{{/* SELECT * would leave out materialized and alias columns. */}}
{{define "describe"}} DESCRIBE TABLE {{if has .From.Op (list "files" "addresses")}}{{sql .From}}{{else}}{{index .From.Args 0 | sql}}{{end}} {{end}}

{{/* A number below 2^30 that follows from the seed and the row's place in storage. */}}
{{define "lot"}} bitShiftRight(intHash64(cityHash64(_part, _part_offset, {{.Text}})), 34) {{end}}
{{define "addresses_alias"}}{{""}}{{end}}

{{/* Reading a queue would consume it. */}}
{{define "tables"}}
SELECT database, name, 1 FROM system.tables
WHERE database = currentDatabase() AND NOT startsWith(name, '.') AND NOT match(engine, 'Kafka|RabbitMQ|NATS|Queue|FileLog|^Null$|^Set$')
ORDER BY name
{{end}}

{{define "utc_text"}} concat(toString({{.A}}, 'UTC'), '+00') {{end}}
{{define "element_texts"}} toJSONString(arrayMap(dq_element -> toString(dq_element), {{.A}})) {{end}}
