package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

const mostListed = 1000

// params reads the query and the body, a form or a JSON object. It refuses what it would otherwise have to
// ignore: a misspelt `partition` would check another day's data.
func params(r *http.Request, known ...string) (url.Values, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, BadRequest("the query is not valid: " + err.Error())
	}
	body, err := bodyParams(r)
	if err != nil {
		return nil, err
	}
	for key, more := range body {
		values[key] = append(values[key], more...)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, key) {
			return nil, BadRequest(fmt.Sprintf("unknown parameter %q; the parameters are %s", key, strings.Join(known, ", ")))
		}
		if len(values[key]) > 1 {
			return nil, BadRequest(fmt.Sprintf("the parameter %q is given more than once", key))
		}
	}
	return values, nil
}

func bodyParams(r *http.Request) (url.Values, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil || len(body) == 0 {
		return nil, err
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		values, err := url.ParseQuery(string(body))
		if err != nil || body[0] == '{' {
			return nil, BadRequest("the body is not a form; send JSON with Content-Type: application/json")
		}
		return values, nil
	}
	var object map[string]string
	if err := json.Unmarshal(body, &object); err != nil {
		return nil, BadRequest("the body must be a JSON object of strings: " + err.Error())
	}
	values := url.Values{}
	for key, value := range object {
		values.Set(key, value)
	}
	return values, nil
}

func trigger(text string) (result.Trigger, error) {
	if text != "" && !slices.Contains(result.Triggers, result.Trigger(text)) {
		return "", BadRequest(fmt.Sprintf("unknown trigger %q; the triggers are %v", text, result.Triggers))
	}
	return result.Trigger(text), nil
}

// wholeNumber reads a parameter from 1 to most. It is 0 when absent.
func wholeNumber(values url.Values, key string, most int64) (int64, error) {
	if values.Get(key) == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(values.Get(key), 10, 64)
	if err != nil || n < 1 || n > most {
		return 0, BadRequest(fmt.Sprintf("%s must be a whole number from 1 to %d", key, most))
	}
	return n, nil
}

// moment reads a parameter that is written as --at is. It is zero when absent.
func moment(values url.Values, key string, zone *time.Location) (time.Time, error) {
	if values.Get(key) == "" {
		return time.Time{}, nil
	}
	at, err := partition.ParseTime(values.Get(key), zone)
	if err != nil {
		return at, BadRequest(key + ": " + err.Error())
	}
	return at, nil
}

// readFilter serves the search page and the API alike.
func readFilter(r *http.Request, zone *time.Location) (history.Filter, error) {
	v, err := params(r, "table", "node", "rule", "partition", "status", "trigger", "since", "until", "before", "limit")
	if err != nil {
		return history.Filter{}, err
	}
	text := func(key string) string { return strings.TrimSpace(v.Get(key)) }
	f := history.Filter{Table: text("table"), Node: text("node"), Rule: text("rule"), Partition: text("partition"), Status: text("status")}
	var errs [5]error
	var limit int64
	f.Trigger, errs[0] = trigger(text("trigger"))
	f.Since, errs[1] = moment(v, "since", zone)
	f.Until, errs[2] = moment(v, "until", zone)
	f.Before, errs[3] = wholeNumber(v, "before", 1<<62)
	limit, errs[4] = wholeNumber(v, "limit", mostListed)
	if f.Limit = int(limit); limit == 0 {
		f.Limit = 50
	}
	if !f.Until.IsZero() && len(text("until")) <= len(time.DateOnly) {
		f.Until = f.Until.AddDate(0, 0, 1) // A date stands for the whole of its day.
	}
	return f, errors.Join(errs[:]...)
}

// findChecks returns a page of checks, and the address of the next page if there is one.
func (s *Server) findChecks(r *http.Request, zone *time.Location) (checks []history.Check, next string, err error) {
	f, err := readFilter(r, zone)
	if err != nil {
		return nil, "", err
	}
	size := f.Limit
	f.Limit++
	if checks, err = s.Store.Runs(r.Context(), f); err != nil || len(checks) <= size {
		return checks, "", err
	}
	query := r.URL.Query()
	query.Set("before", strconv.FormatInt(checks[size-1].Cursor, 10))
	return checks[:size], r.URL.Path + "?" + query.Encode(), nil
}
