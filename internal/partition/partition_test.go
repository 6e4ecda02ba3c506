package partition

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// at reads "TIME" in UTC, or "TIME@ZONE".
func at(s string) time.Time {
	text, zone, _ := strings.Cut(s, "@")
	return must(ParseTime(text, must(time.LoadLocation(zone))))
}

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got error %v, want one with %q", input, err, want)
	}
}

func TestExpand(t *testing.T) {
	for _, c := range [][3]string{
		{"2014-05-15 10:30:00", "$[hh24:mi:ss-1/24]", "09:30:00"},
		{"2014-05-15 10:30:00", "$[yyyy-mm-dd hh24:mi:ss-1/24/60]", "2014-05-15 10:29:00"},
		{"2014-05-15 10:30:00", "$[add_months(yyyymmdd,-12*1)]", "20130515"},
		{"2014-05-15 10:30:00", "$[hh24mi-30/24/60] $[yymmdd-7*2] $[dd + 1] $[hh24-1-2/24]", "1000 140501 16 08"},
		{"2018-07-22", "${yyyy-mm-dd} ${yyyymmdd-2} ${yyyymm-2} ${yyyy-1}", "2018-07-21 20180719 201805 2017"},
		{"2018-07-01", "${yyyymm} ${yyyymm-1}", "201806 201805"},
		{"2027-03-31", "$[add_months(yyyymmdd,-1)] $[yyyymmld-1m] $[yyyymm01-1m]", "20270228 20270228 20270201"},
		{"2027-03-31", "$[yyyy-mm-01] $[yyyy-mm-ld+1m] $[yyyy-mm-1] $[add_months(yyyymmdd, 1)-1]", "2027-03-01 2027-04-30 2027-03 20270429"},
		{"2027-01-03 14:05:09", "$[yyyyMMddHHmmss] $[yyyy-MM-dd'T'HH:mm] $[YYYYMMDD] $[mm:ss]", "20270103140509 2027-01-03T14:05 20270103 05:09"},
		{"2027-01-03 14:05", "ts >= '$[yyyy-mm-dd 00:00:00-1]' $[yyyy年mm月dd日]", "ts >= '2027-01-02 00:00:00' 2027年01月03日"},
		{"2026-03-09 00:30@America/New_York", "$[yyyymmdd-1] $[yyyymmddhh24-24/24]", "20260308 2026030723"},
		{"2018-11-05@America/Sao_Paulo", "$[yyyymmdd-1]", "20181104"},
		{"2027-01-02T18:00:00Z@Asia/Shanghai", "$[yyyymmddhh24]", "2027010302"},
	} {
		if got := must(ParseTemplate(c[1])).Expand(at(c[0])); got != c[2] {
			t.Errorf("%s at %s = %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestTemplateLeavesSQLAlone(t *testing.T) {
	for _, sql := range []string{
		`j->>'$[0]'`, `'$[*].id'`, `'$[last]'`, `'$["dd"]'`, `'$[#-1]'`, "$1", `'^\$[0-9]+$'`, `$$[a-z]$$`, `'\$[dms]'`,
		"x LIKE '%${%'", "'${name}'", "$", "$[", "",
	} {
		template, err := ParseTemplate(sql)
		if err != nil || template.Varies() || template.Expand(at("2027-01-03")) != sql {
			t.Errorf("%s: changed, or error %v", sql, err)
		}
	}
}

func TestSpecErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "column=value",
		"ds":                              "column=value",
		"ds>=$[yyyymmdd]":                 "where",
		"ds=$[yyyymmdd":                   "not closed",
		"ds=$[yyymmdd]":                   "cannot read",
		"ds=$[yyyymmddhh]":                "hh24",
		"ds=$[yyyymmdd-]":                 "not an offset",
		"ds=$[yyyymmdd-1/0]":              "not an offset",
		"ds=$[yyyymmdd-1/7]":              "whole number of seconds",
		"ds=${yyyymmdd-1/24}":             "whole number of days",
		"ds=$[yyyymmdd-999999]":           "100 years",
		"ds=$[yyyymmdd－1]":                "full-width",
		"ds＝$[yyyymmdd]":                  "full-width",
		"ds=$[yyyymmmm]":                  "month twice",
		"ds=${bizdate}":                   "$[yyyymmdd-1]",
		"ds=$bizdate":                     "$[yyyymmdd-1]",
		"ds=$[month_last_day(yyyyMM,-1)]": "yyyymmld",
		"ds={{ ds }}":                     "not a time expression",
		"ds=yyyymmdd":                     "not a time expression",
		"ds=$[yyyymmdd],hh=$[hh24]":       "join levels with /",
		"a=1/a=2":                         "twice",
		"ds=$[yyyymmddhh24mi]":            "no minutes",
		"y=$[yyyy]":                       "whole year",
	} {
		_, err := ParseSpec(text)
		wantError(t, text, err, want)
	}
}

func TestAt(t *testing.T) {
	for _, c := range []struct {
		scheduled, spec, label, start string
		cycle                         Cycle
		hours                         []float64 // the span of each level
	}{
		{"2015-10-27", "dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]", "dt=20151026/hh=23", "2015-10-26 23:00", Hour, []float64{24, 0}},
		{"2027-01-03 05:10", "dt=$[yyyymmdd-1]/hh=$[hh24]", "dt=20270102/hh=05", "2027-01-02 05:00", Hour, []float64{24, 0}},
		{"2027-01-03", "region=cn / ds='$[yyyy/mm/dd-1]'", "region=cn/ds=2027/01/02", "2027-01-02", Day, []float64{0, 24}},
		{"2027-01-01", "y=${yyyy}/m=${mm}/d=${dd}", "y=2026/m=12/d=31", "2026-12-31", Day, []float64{8760, 0, 0}},
		{"2027-01-01", "d=$[mmdd-1]", "d=1231", "2026-12-31", Day, []float64{0}},
		{"2027-03-31", "m=$[yyyymm-1m]", "m=202702", "2027-02-01", Month, []float64{28 * 24}},
		{"2027-03-31", "ds=$[yyyymmld-1m]", "ds=20270228", "2027-02-01", Month, []float64{24}},
		{"2027-05-05 09:00", "ds=2027-01-02", "ds=2027-01-02", "2027-01-02", "", []float64{24}},
		{"2027-05-05 09:00", "region=cn", "region=cn", "2027-05-05", "", []float64{0}},
		{"2026-11-02@America/New_York", "ds=$[yyyymmdd-1]", "ds=20261101", "2026-11-01T04:00:00Z", Day, []float64{25}},
		{"2026-11-01T05:30:00Z@America/New_York", "h=$[yyyymmddhh24]", "h=2026110101", "2026-11-01T05:00:00Z", Hour, []float64{2}},
		{"2026-11-01T06:30:00Z@America/New_York", "h=$[yyyymmddhh24]", "h=2026110101", "2026-11-01T05:00:00Z", Hour, []float64{2}},
		{"2026-10-25T01:30:00Z@Europe/Berlin", "h=$[yyyymmddhh24]", "h=2026102502", "2026-10-25T00:00:00Z", Hour, []float64{2}},
		{"2018-11-05@America/Sao_Paulo", "ds=${yyyymmdd}", "ds=20181104", "2018-11-04T03:00:00Z", Day, []float64{23}},
	} {
		spec := must(ParseSpec(c.spec))
		p := spec.At(at(c.scheduled))
		if cycle, _ := spec.Cycle(); p.Label != c.label || !p.Start.Equal(at(c.start)) || cycle != c.cycle {
			t.Errorf("%s at %s = %s from %s by the %s", c.spec, c.scheduled, p.Label, p.Start, cycle)
		}
		for i, level := range p.Levels {
			if got := level.Until.Sub(level.From).Hours(); got != c.hours[i] {
				t.Errorf("%s: %s spans %v hours, want %v", p.Label, level.Column, got, c.hours[i])
			}
		}
	}
	if none := must(ParseSpec("None")); !none.None() || none.IsZero() || none.Columns() != nil {
		t.Errorf("none parsed as %#v", none)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"dt=$[yyyymmdd]/hh=$[hh24-1/24]":      "wrong day at midnight",
		"dt=$[yyyymmdd-1]/hh=$[hh24-1/24]":    "wrong day at midnight",
		"y=$[yyyy]/m=$[mm]/d=$[dd-1]":         "wrong month",
		"y=$[yyyy]/m=$[mm-1m]":                "wrong year",
		"hh=$[hh24]":                          "every year",
		"dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]": "",
		"dt=${yyyymmdd}/hh=$[hh24]":           "",
		"y=${yyyy}/m=$[mm-1]/d=$[dd-1]":       "",
		"ds=2027-01-02/hh=$[hh24]":            "",
	} {
		got := strings.Join(must(ParseSpec(text)).Warnings(), "; ")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s warns %q, want %q", text, got, want)
		}
	}
}

func TestEarliest(t *testing.T) {
	for _, c := range [][3]string{
		{"ds=$[yyyy-mm-dd-1]", "ds=2027-01-02", "2027-01-03@Asia/Shanghai"},
		{"ds=$[yyyy-mm-dd-1]", "ds=20270102", "2027-01-03"},
		{"ds=$[yyyymmdd-1]", "DS=2027-01-02", "2027-01-03"},
		{"r=cn/ds=$[yyyy/mm/dd]", "2027-01-02", "2027-01-02"},
		{"r=cn/ds=p_$[yyyy/mm/dd]", "r=cn/ds=p_2027/01/02", "2027-01-02"},
		{"dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]", "dt=20151026/hh=23", "2015-10-27"},
		{"dt=$[yyyymmdd-1]/hh=$[hh24]", "dt=20151026/hh=5", "2015-10-27 05:00"},
		{"h=$[yyyymmddhh24-30/24/60]", "h=2027010223", "2027-01-02 23:30"},
		{"m=${yyyymm-2}", "m=201805", "2018-07-02"},
		{"ds=$[yyyymmld-1m]", "ds=20270228", "2027-03-01"},
		{"ds=$[add_months(yyyymmdd,-1)]", "ds=20270228", "2027-03-28"},
		{"h=$[yyyymmddhh24]", "h=2026102502", "2026-10-25T00:00:00Z@Europe/Berlin"},
	} {
		want := at(c[2])
		if got, err := must(ParseSpec(c[0])).Earliest(c[1], want.Location()); err != nil || !got.Equal(want) {
			t.Errorf("%s from %s = %s, %v; want %s", c[1], c[0], got, err, want)
		}
	}
	for _, c := range [][3]string{
		{"ds=$[yyyymmdd]", "dt=20270102", "not a partition"},
		{"ds=$[yyyymmdd]", "ds=2027010203", "not a partition"},
		{"r=cn/ds=$[yyyymmdd]", "r=us/ds=20270102", "not a partition"},
		{"ds=$[yyyymmdd]", "ds=20270230", "no scheduled time"},
		{"ds=$[add_months(yyyymmdd,-1)]", "ds=20270131", "no scheduled time"},
		{"hh=$[hh24]", "hh=03", "--at"},
		{"r=cn", "r=cn", "does not vary"},
	} {
		_, err := must(ParseSpec(c[0])).Earliest(c[1], time.UTC)
		wantError(t, c[1], err, c[2])
	}
}

func TestEarliestInvertsAtThroughClockChanges(t *testing.T) {
	for _, first := range []string{"2026-03-06@America/New_York", "2026-10-23@Europe/Berlin", "2018-11-02@America/Sao_Paulo", "2026-10-30@America/Havana"} {
		for _, text := range []string{"ds=$[yyyymmdd-1]", "dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]", "h=$[yyyymmddhh24-1]", "m=${yyyymm}"} {
			spec := must(ParseSpec(text))
			for hours := range 5 * 24 {
				scheduled := Hour.Add(at(first), hours)
				p := spec.At(scheduled)
				got, err := spec.Earliest(p.Label, scheduled.Location())
				if err != nil || got.After(scheduled) || !spec.At(got).Start.Equal(p.Start) || spec.At(got.Add(-time.Second)).Label == p.Label {
					t.Fatalf("%s at %s is %s, whose earliest time is %s, %v", text, scheduled, p.Label, got, err)
				}
			}
		}
	}
}

func TestCycle(t *testing.T) {
	for i, c := range [][2]time.Time{
		{Month.Add(at("2027-03-31 02:00"), -1), at("2027-02-28 02:00")},
		{Month.Add(at("2027-01-31"), 13), at("2028-02-29")},
		{Day.Add(at("2026-11-02@America/New_York"), -1), at("2026-11-01T04:00:00Z")},
		{Day.Add(at("2026-03-07 02:30@America/New_York"), 1), at("2026-03-08T07:00:00Z")},
		{Hour.Add(at("2026-11-01T05:00:00Z@America/New_York"), 1), at("2026-11-01T06:00:00Z")},
		{Hour.Truncate(at("2027-01-03 02:10@Asia/Kolkata")), at("2027-01-03T02:00:00+05:30")},
		{Day.Truncate(at("2018-11-04 12:00@America/Sao_Paulo")), at("2018-11-04T03:00:00Z")},
		{Month.Truncate(at("20270131235959@Asia/Shanghai")), at("2026-12-31 16:00:00+00:00")},
	} {
		if !c[0].Equal(c[1]) {
			t.Errorf("case %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

func TestParseTime(t *testing.T) {
	zone := must(time.LoadLocation("Asia/Shanghai"))
	for text, hour := range map[string]int{
		"2027-01-03": 0, "20270103": 0, "2027-01-03 02:00": 2, "20270103020000": 2, "2027-01-03T02:00:00": 2,
		"2027-01-03T02:00:00Z": 10, "2027-01-03 02:00:00.000+08:00": 2,
	} {
		if got, err := ParseTime(text, zone); err != nil || got != time.Date(2027, 1, 3, hour, 0, 0, 0, zone) {
			t.Errorf("%s = %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "2027-02-30", "01/03/2027", "1798941600000"} {
		_, err := ParseTime(text, zone)
		wantError(t, text, err, "not a time")
	}
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]string{
		"PT30M": "30m", "P1D": "1d", "P1DT1H30M": "1d1h30m", "30m": "30m", "90m": "1h30m", "1h 30m": "1h30m", "1.5h": "1h30m",
		"2d": "2d", "1w": "7d", "250ms": "0.25s", "0s": "0s", "2 Hours": "2h",
	} {
		if got, err := ParseDuration(text); err != nil || got.String() != want {
			t.Errorf("%s = %s, %v; want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"30": "needs a unit", "P1M": "months", "1M": "months", "": "not a duration", "PT": "not a duration",
		"-1h": "not a duration", "1h30": "not a duration", "99999w": "100 years",
	} {
		_, err := ParseDuration(text)
		wantError(t, text, err, want)
	}
}

func FuzzSpec(f *testing.F) {
	f.Add("dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]", "dt=20151026/hh=23")
	f.Add("r=cn/m=$[add_months(yyyy-mm-ld,-12*1)+1w]", "2027-01-31")
	f.Add("d=${yyMMdd-2}", "d=270102")
	scheduled := at("2026-11-01T06:30:00Z@America/New_York")
	f.Fuzz(func(t *testing.T, text, label string) {
		if template, err := ParseTemplate(text); err == nil && !template.Varies() && template.Expand(scheduled) != text {
			t.Errorf("constant text %q changed", text)
		}
		spec, err := ParseSpec(text)
		if err != nil {
			return
		}
		_ = spec.Warnings()
		_, _ = spec.Earliest(label, scheduled.Location())
		if got, want := must(ParseSpec(spec.String())).At(scheduled), spec.At(scheduled); got.Label != want.Label {
			t.Errorf("%q gives %s, but %s when printed and read again", text, want.Label, got.Label)
		}
	})
}

func FuzzDuration(f *testing.F) {
	f.Add("P1DT1H30M")
	f.Add("1.5h 20ms")
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := ParseDuration(text); err == nil && must(ParseDuration(d.String())) != d {
			t.Errorf("%q prints as %s, which reads differently", text, d)
		}
	})
}
