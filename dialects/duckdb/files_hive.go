package duckdb

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"dqgate/internal/measure"
)

// hivePartition returns the columns that folders such as ds=2027-01-02 give to every file, and the files that
// can hold rows of the partition. Types follow from all the files, so that they are the same for each partition.
func hivePartition(all []string, partition []measure.Expr) (columns []field, kept []string) {
	values := make([]map[string]string, len(all))
	for i, file := range all {
		values[i] = folderValues(file)
		if !slices.Equal(slices.Sorted(maps.Keys(values[i])), slices.Sorted(maps.Keys(values[0]))) {
			return nil, all
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	outside := make([]bool, len(all))
	for _, name := range slices.Sorted(maps.Keys(values[0])) {
		c := field{name, folderType(values, name)}
		columns = append(columns, c)
		for _, level := range partition {
			if strings.EqualFold(level.Text, name) {
				for i := range all {
					outside[i] = outside[i] || !mayHold(c.native, values[i][name], level)
				}
			}
		}
	}
	for i, file := range all {
		if !outside[i] {
			kept = append(kept, file)
		}
	}
	return columns, kept
}

func folderValues(file string) map[string]string {
	values := map[string]string{}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if name, value, _ := strings.Cut(folder, "="); name != "" && strings.Count(folder, "=") == 1 {
			if plain, err := url.PathUnescape(value); err == nil {
				value = plain
			}
			values[name] = value
		}
	}
	return values
}

func folderType(values []map[string]string, name string) string {
	for _, native := range []string{"BIGINT", "DATE", "TIMESTAMP"} {
		if !slices.ContainsFunc(values, func(v map[string]string) bool { return !spells(native, v[name]) }) {
			return native
		}
	}
	return "VARCHAR"
}

func spells(native, value string) bool {
	if value == "NULL" || value == "__HIVE_DEFAULT_PARTITION__" {
		return true
	}
	if native == "BIGINT" {
		n, err := strconv.ParseInt(value, 10, 64)
		return err == nil && strconv.FormatInt(n, 10) == value
	}
	_, err := time.Parse(map[string]string{"DATE": time.DateOnly, "TIMESTAMP": time.DateTime}[native], value)
	return err == nil
}

// mayHold is false only where the partition's own filter would drop every row of the folder. A level that does
// not suit the type keeps them all, so that the mistake is reported.
func mayHold(native, value string, level measure.Expr) bool {
	label, from, until := level.Args[0].Text, level.Args[1].Text, level.Args[2].Text
	switch native {
	case "BIGINT":
		for _, spelling := range []string{label, strings.NewReplacer("-", "", "/", "", ":", "", " ", "").Replace(label)} {
			if n, err := strconv.ParseInt(spelling, 10, 64); err == nil {
				return strconv.FormatInt(n, 10) == value
			}
		}
		return true
	case "DATE":
		return from == "" || value >= from[:len(time.DateOnly)] && value+" 00:00:00" < until
	case "TIMESTAMP":
		return from == "" || value >= from && value < until
	default:
		return value == label
	}
}
