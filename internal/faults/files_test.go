package faults

import (
	"fmt"
	"strings"
	"testing"
)

const (
	clean     = "id,name,zip,amount,day\n1,Zoë,01234,1234.5,2027-01-13\n2,,20000,2.25,2027-01-02\n3,Li,30000,,2027-01-03\n"
	fileRules = `
rules:
  - {kind: fixed, metric: row_count, expect: "> 0"}
  - {kind: not_null, col: name}
  - {kind: fixed, metric: sum(amount), expect: "> 0"}
  - {kind: length, col: zip, rule: "[5, 5]"}
  - {kind: range, col: day, rule: ">= 2027-01-03"}
`
)

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func TestCSVAsPeopleSaveIt(t *testing.T) {
	ambiguous := edited("2027-01-13", "04/01/2027", "2027-01-02", "02/01/2027", "2027-01-03", "03/01/2027")
	// With no cause, the file must give the clean file's result.
	for name, c := range map[string]struct{ content, options, cause string }{
		"clean":              {content: clean},
		"BOM and CRLF":       {content: "\ufeff" + edited("\n", "\r\n")},
		"tabs":               {content: edited(",", "\t")},
		"decimal commas":     {content: edited("1234.5", "1.234,5", ",", ";", ".", ",")},
		"thousands":          {content: edited("1234.5", `"1,234.50"`)},
		"letter case":        {content: edited("name", " NAME ")},
		"NA":                 {content: edited(",,", ",NA,")},
		"NULL":               {content: edited("2,,", "2,NULL,")},
		"a given marker":     {content: edited("0,,", "0,?,"), options: `nullstr: "?"`},
		"blank lines":        {content: "\n" + edited("\n", "\n\n")},
		"title":              {content: "Sales, January\n\n" + edited(",", ";")},
		"padded title":       {content: "Sales,,,,\n,,,,\n" + clean},
		"day first":          {content: edited("2027-01-13", "13/01/2027", "2027-01-02", "02/01/2027", "2027-01-03", "03/01/2027")},
		"a given format":     {content: ambiguous, options: `dateformat: "%d/%m/%Y"`},
		"skipped rows":       {content: clean + ",,,,\n", options: "empty_rows: skip"},
		"skipped totals":     {content: clean + "Total,,,1236.75,\n", options: "total_row: skip"},
		"spaced commas":      {content: edited(",", ", ")},
		"totals":             {content: clean + "Total,,,1236.75,\n", cause: "total_row"},
		"an odd cell":        {content: edited("2.25", "Zoë", "2,,", "2,Wu,", "2027-01-02", "2027-01-04"), options: "types: [amount=DOUBLE]", cause: "line 3: the cell of column amount"},
		"given types":        {content: clean, options: `types: ["amount=DECIMAL(9,2)"]`},
		"types and commas":   {content: edited("1234.5", "1.234,5", ",", ";", ".", ","), options: `types: ["amount=numeric(9,2)"]`},
		"types and dates":    {content: ambiguous, options: `types: [day=date], dateformat: "%d/%m/%Y"`},
		"types and NA":       {content: edited("0,,", "0,NA,"), options: "types: [amount=real]"},
		"types and totals":   {content: clean + "Total,,,1236.75,\n", options: "types: [id=int], total_row: skip"},
		"a whole float":      {content: edited("\n2,", "\n2.0,"), options: "types: [id=int]"},
		"a fraction":         {content: clean, options: "types: [amount=int]", cause: "holds a fraction"},
		"some spaced commas": {content: edited(",Li", `,"Li, Wei"`, ",", ", "), cause: "only some of its commas"},
		"a sparse header":    {content: "id,,,\n1,2,3,4\n5,6,7,8\n", cause: "which line"},
		"no header":          {content: edited("id,name,zip,amount,day\n", ""), options: "header: false, names: [id, name, zip, amount, day]"},
		"ambiguous dates":    {content: ambiguous, cause: "dateformat"},
		"ambiguous comma":    {content: "id;amount\n1;1,234\n", cause: "decimal_separator"},
		"NA among text":      {content: edited("Li", "NA"), cause: "may be a value"},
		"empty rows":         {content: clean + ",,,,\n", cause: "every cell is empty"},
		"a short row":        {content: edited("Zoë,", ""), cause: "line 2: the header has 5 cells, and this row 4"},
		"a long row":         {content: edited("Zoë", "Zoë,x"), cause: "line 2: the header has 5 cells, and this row 6"},
		"an open quote":      {content: edited("Zoë", `"Zoë`), cause: "quote"},
		"joined files":       {content: clean + clean, cause: "repeats its header"},
		"a name twice":       {content: edited("id", "Name"), cause: "the same name"},
		"GBK":                {content: edited("Li", "\xc0\xee"), cause: "not UTF-8"},
		"UTF-16":             {content: "\xff\xfei\x00d\x00\n\x001\x00\n\x00", cause: "not UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "", "table: t.csv\ncsv: {"+c.options+"}"+fileRules)
			p.write("rules/t.csv", c.content)
			if c.cause == "" {
				p.start().expect(1).values(3, 1, 1236.75, 0, 1)
			} else {
				p.start().expect(3, c.cause).hides("Zoë")
			}
		})
	}
}

func TestTypesFollowFromEveryRow(t *testing.T) {
	p := newProject(t, "", `table: t.csv
rules:
  - {kind: fixed, metric: sum(n), expect: "> 0"}
  - {kind: unique, col: code}
  - {kind: fixed, metric: sum(late), expect: "> 0"}`)
	var rows strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&rows, "1,%d,\n", i)
	}
	p.write("rules/t.csv", "n,code,late\n"+rows.String()+"0.5,007,2\n")
	p.start().expect(0).values(30_000.5, 0, 2)
}

func TestAGivenTypeKeepsTheThousandsSeparator(t *testing.T) {
	for _, native := range []string{"DOUBLE", "INTEGER"} {
		p := newProject(t, "", "table: t.csv\ncsv: {thousands: ., types: [n="+native+"]}\nrules: [{kind: fixed, metric: sum(n), expect: '> 0'}]")
		p.write("rules/t.csv", "id;n\n1;1.200\n2;3.400\n")
		p.start().expect(0).values(4600)
		if native == "INTEGER" {
			p.write("rules/t.csv", "id;n\n1;1.200\n2;3.400.000.000\n")
			p.start().expect(3, "Could not convert")
		}
	}
}

func TestAFolderOfTwoFormatsIsNotReadInPart(t *testing.T) {
	p := newProject(t, "", "table: lake/"+fileRules)
	p.write("rules/lake/a.json", `{"id": 1}`)
	p.write("rules/lake/b.csv", clean)
	p.start().expect(3, "both .json and .csv")
}

func TestAnOddCellIsBlamedForAColumnOfText(t *testing.T) {
	p := newProject(t, "", "table: t.csv\nrules: [{kind: fixed, metric: sum(amount), expect: '> 0'}]")
	p.write("rules/t.csv", edited("2.25", "2 kg"))
	p.start().expect(3, "one odd cell")
}

func TestNoRowsIsAnEmptyPartition(t *testing.T) {
	for _, content := range []string{"", "\n\n", "id,name\n"} {
		p := newProject(t, "", "table: t-$[yyyymmdd-1].csv"+fileRules)
		p.start().expect(1, "not_empty")
		p.write("rules/t-20270102.csv", content)
		p.start().expect(1, "not_empty")
	}
}

func TestOnlyThePartitionsFoldersAreRead(t *testing.T) {
	p := newProject(t, "", "table: lake/\npartition: ds=$[yyyymmdd-1]"+fileRules)
	p.write("rules/lake/ds=2027-01-01/a.csv", "\xff broken")
	p.write("rules/lake/ds=2027-01-02/a.csv", "id,name,zip,amount,day\n1,Zoë,01234,1234.5,2027-01-13\n")
	p.write("rules/lake/ds=2027-01-02/b.csv", "Day;amount;zip;name;id\n2027-01-02;2.25;20000;;2\n2027-01-03;;30000;Li;3\n")
	p.write("rules/lake/ds=2027-01-02/_temporary/c.csv", clean)
	p.start().expect(1).values(3, 1, 1236.75, 0, 1)
	p.start("--at", "2027-01-05").expect(1, "not_empty")
	p.write("rules/lake/ds=2027-01-02/d.tsv", clean)
	p.start().expect(3, "both .csv and .tsv")
}

func TestARuleOnTheWholeTableReadsEveryFolder(t *testing.T) {
	p := newProject(t, "", `table: lake/*/*/*.parquet
partition: month=$[mm-1]/day=$[dd-1]
rules: [{kind: unique, col: id}, {id: ever, kind: unique, col: id, partition: none}]`)
	duckDB(t, "COPY (SELECT 7 AS id, 1 AS month, range AS day FROM range(1, 4)) TO '"+p.dir+"/rules/lake' (FORMAT parquet, PARTITION_BY (month, day))")
	p.start().expect(1).values(0, 2)
}

func TestJSONLines(t *testing.T) {
	p := newProject(t, "", `table: t.jsonl
timezone: Asia/Shanghai
rules: [{kind: not_null, col: late}, {kind: range, col: at, rule: ">= 2027-01-02 08:00:00"}]`)
	p.write("rules/t.jsonl", strings.Repeat(`{"at": "2027-01-02T00:00:00Z", "none": null}`+"\n", 30_000)+`{"late": 1}`)
	p.start().expect(1).values(30_000, 0)
	p.write("rules/t.jsonl", "{\"late\": 1}\n{\"late\": Zoë}\n")
	p.start().expect(3, "not valid JSON").hides("Zoë")
}
