package duckdb

import (
	"errors"
	"regexp"
	"strings"

	driver "github.com/duckdb/duckdb-go/v2"

	"dqgate/dialects"
)

// errOnRows accompanies an error that arose while rows were read, and not from the statement's text.
var errOnRows = errors.New("while reading rows")

// quotesItsValue matches DuckDB's own messages of invalid input. Any other may be the bare value of error(col).
const quotesItsValue = `^Invalid Input Error: (Could not (parse|convert) string|Malformed JSON|JSON transform error|Failed to (cast|read)|` +
	`Invalid string encoding|More than one row returned|Type \w+ with value)`

func (dialect) Explain(err error) *dialects.Fault {
	own, ok := errors.AsType[*driver.Error](err)
	if !ok {
		return nil
	}
	if message := explainFile(own.Msg); message != "" {
		return &dialects.Fault{Message: message}
	}
	first, _, _ := strings.Cut(own.Msg, "\n\n")
	plain := &dialects.Fault{Message: dialects.OneLine(first)}
	switch onRows := errors.Is(err, errOnRows); own.Type {
	case driver.ErrorTypeOutOfMemory, driver.ErrorTypeIO, driver.ErrorTypePermission, driver.ErrorTypeMissingExtension,
		driver.ErrorTypeAutoLoad, driver.ErrorTypeHTTP:
		if strings.Contains(own.Msg, "Could not set lock") {
			plain.Kind = dialects.Busy
		}
		return plain
	case driver.ErrorTypeBinder, driver.ErrorTypeCatalog, driver.ErrorTypeParser:
		if !onRows {
			return plain
		}
	case driver.ErrorTypeInvalidInput:
		if onRows && !regexp.MustCompile(quotesItsValue).MatchString(own.Msg) {
			return &dialects.Fault{Message: dialects.Withheld}
		}
	}
	message, _, _ := strings.Cut(own.Msg, "\n\nLINE ")
	return &dialects.Fault{Kind: dialects.InData, Message: message}
}
