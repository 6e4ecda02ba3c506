// Package clickhouse is the dialect of ClickHouse, over its native protocol or HTTP.
package clickhouse

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
)

type dialect struct {
	dialects.Syntax
	session *atomic.Pointer[session]
}

// New returns the dialect.
func New() dialects.Dialect {
	return dialect{session: new(atomic.Pointer[session]), Backslashes: true, Quotes: "'\"`", LineComments: []string{"# ", "#!", "//"}}
}

func (dialect) Name() string { return "clickhouse" }

func (dialect) Traits() measure.Traits { return measure.Traits{MaxAggregates: 300} }

func (dialect) QuoteName(name string) string { return quote(name, "`") }

func (dialect) QuoteText(text string) string { return quote(text, "'") }

func quote(text, mark string) string {
	return mark + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), mark, `\`+mark) + mark
}

// Pattern prints the pattern with its flags spelled out, since here a dot matches a newline by default.
func (dialect) Pattern(re2 string) (string, error) {
	re, err := syntax.Parse(re2, syntax.Perl)
	if err != nil {
		return "", err
	}
	return `^(?:` + re.String() + `)$`, nil
}

func (dialect) CheckDSN(dsn string) error {
	_, err := parse(dsn)
	return err
}

// parse has its own words for a mistake, since the driver's may quote the DSN.
func parse(dsn string) (*driver.Options, error) {
	// The driver refuses https without secure.
	if _, query, has := strings.Cut(dsn, "?"); strings.HasPrefix(dsn, "https:") {
		if given, _ := url.ParseQuery(query); !has {
			dsn += "?secure=true"
		} else if !given.Has("secure") {
			dsn += "&secure=true"
		}
	}
	options, err := driver.ParseDSN(dsn)
	if err != nil && strings.Contains(err.Error(), "invalid port") {
		return nil, dialects.ErrPort
	} else if err != nil {
		return nil, errors.New("the DSN cannot be read: write clickhouse://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"with the password in ${VAR} or percent-encoded, and check the parameters after ?")
	}
	for _, address := range options.Addr {
		_, port, err := net.SplitHostPort(address)
		if err != nil && options.Protocol == driver.Native {
			return nil, errors.New("the DSN has no port: the native protocol's is usually 9000, or 9440 with ?secure=true")
		}
		if n, wrong := strconv.ParseUint(port, 10, 16); err == nil && (wrong != nil || n == 0) {
			return nil, dialects.ErrPort
		}
	}
	return options, nil
}

func (dialect) Open(dsn string) (*sqlx.DB, error) {
	options, err := parse(dsn)
	if err != nil {
		return nil, err
	}
	if options.DialTimeout == 0 {
		options.DialTimeout = 10 * time.Second
	}
	// The table's own time-out ends a query; the driver's five minutes would end it sooner.
	if options.ReadTimeout == 0 {
		options.ReadTimeout = 24 * time.Hour
	}
	return sqlx.NewDb(driver.OpenDB(options), "clickhouse"), nil
}

// raisedBySQL is the code of throwIf.
const raisedBySQL = 395

// Error codes, from ClickHouse's ErrorCodes.cpp.
var (
	// Too many queries, socket and network errors, a read-only replica, unreachable shards and Keeper.
	transientCodes = []int{3, 32, 202, 209, 210, 236, 242, 279, 297, 369, 519, 999}
	// Mistakes in names, types and syntax, limits and access: their messages quote no row.
	queryCodes = []int{10, 16, 42, 43, 46, 47, 59, 60, 62, 81, 158, 159, 164, 167, 168, 181, 184, 192, 193, 194, 215, 241, 386, 394, 452, 497, 516}
)

func (dialect) Explain(err error) *dialects.Fault {
	var code int
	var message string
	if own, ok := errors.AsType[*driver.Exception](err); ok {
		code, message = int(own.Code), own.Message
	} else if match := regexp.MustCompile(`(?s)Code: (\d+)\. DB::\w+: (.*)`).FindStringSubmatch(err.Error()); match != nil {
		code, _ = strconv.Atoi(match[1])
		message = match[2]
	} else {
		return nil
	}
	if code == raisedBySQL {
		return &dialects.Fault{Message: dialects.Withheld}
	}
	for _, noise := range []string{" In scope ", " in scope ", ": while executing", ": While executing", ": In scope", " (version ", " Expected one of", ". Log:", "\n"} {
		message, _, _ = strings.Cut(message, noise)
	}
	// Parsers put the value in the message without quotes, after the type's name or after a colon.
	message = regexp.MustCompile(`(Cannot parse (?i:uuid|ipv4|ipv6)) .*|((?:Cannot read|Cannot parse|cannot compile) [^:'"]*):.*`).ReplaceAllString(message, "$1$2")
	fault := &dialects.Fault{Kind: dialects.InData, Message: message}
	if slices.Contains(transientCodes, code) {
		fault.Kind = dialects.Transient
	} else if slices.Contains(queryCodes, code) {
		fault.Kind = dialects.InQuery
	}
	return fault
}

func typeOf(native string) measure.Type {
	typ := measure.Type{Class: measure.Other, Native: native}
	inner := native
	for _, wrapper := range []string{"LowCardinality(", "Nullable("} {
		if rest, ok := strings.CutPrefix(inner, wrapper); ok {
			inner = strings.TrimSuffix(rest, ")")
		}
	}
	name, arguments, _ := strings.Cut(inner, "(")
	switch name {
	case "SimpleAggregateFunction":
		_, held, _ := strings.Cut(strings.TrimSuffix(arguments, ")"), ", ")
		return typeOf(held)
	case "Array":
		typ.Element = new(typeOf(strings.TrimSuffix(arguments, ")")))
	case "String":
		typ.Class = measure.Text
	case "FixedString", "Enum8", "Enum16":
		typ.Class, typ.Encoded = measure.Text, true
	case "Bool":
		typ.Class = measure.Boolean
	case "UUID":
		typ.Class = measure.UUID
	case "Date", "Date32":
		typ.Class = measure.Date
	case "Time", "Time64":
		typ.Class = measure.Time
	case "DateTime", "DateTime64":
		if typ.Class = measure.Timestamp; strings.Contains(arguments, "'") {
			typ.Class = measure.Instant
		}
	case "Float32", "Float64":
		typ.Class, typ.NaN = measure.Float, true
		typ.Bits, _ = strconv.Atoi(name[len("Float"):])
	case "Decimal":
		if _, err := fmt.Sscanf(arguments, "%d, %d", &typ.Precision, &typ.Scale); err == nil {
			typ.Class = measure.Decimal
		}
	default:
		if _, err := fmt.Sscanf(strings.TrimPrefix(name, "U"), "Int%d", &typ.Bits); err == nil {
			typ.Class, typ.Unsigned = measure.Integer, name[0] == 'U'
		}
	}
	return typ
}
