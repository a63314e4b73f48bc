package policy

import (
	"encoding/base64"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// largestExact is the largest whole number that survives a trip through a JSON decoder.
const largestExact = 1<<53 - 1

const credentialsInURL = "this address holds a password or token, which everyone who reads policies would see: take it out, and rotate it"

var (
	// A password may hold a slash, but host:443/path@tag has none. A token may stand in for the user.
	urlCredentials = regexp.MustCompile(`://[^/\s:\[]*:(?:[^/\s]*|\d*[^\d/@\s][^\s@]*)@|://(?:gh[pousr]_|github_pat_|glpat-|\w{32})[^/@\s]*@`)
	wholeNumber    = regexp.MustCompile(`^([+-]?\d+)(?:\.0*)?$`)
)

func hasCredentials(text string) bool {
	return strings.Contains(text, "@") && urlCredentials.MatchString(text)
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) })
}

func (r *reader) scalar(n *node, at *place, value any) any {
	if text, isText := value.(string); isText {
		switch value = trim(text); {
		case hasCredentials(text):
			return r.fail(at, credentialsInURL)
		case !isPrintable(text):
			return r.fail(at, "the text has control characters or is not UTF-8: retype it")
		}
	}
	switch n.Kind {
	case textKind:
		return r.text(n, at, value)
	case enumKind:
		return r.enum(n, at, value)
	case boolKind:
		return r.boolean(at, value)
	case durationKind:
		return r.duration(at, value)
	case timeKind:
		return r.timestamp(at, value)
	case bytesKind:
		return r.base64(at, value)
	default:
		return r.integer(n, at, value)
	}
}

func (r *reader) text(n *node, at *place, value any) any {
	if text, isText := value.(string); isText {
		if n.placeholders {
			if err := checkPlaceholders(text); err != nil {
				return r.fail(at, "%v", err)
			}
		}
		return text
	}
	if whole, ok := integerOf(value); ok && n.numeric {
		return strconv.FormatInt(whole, 10)
	}
	if _, isNumber := numberText(value); isNumber {
		return r.fail(at, "this needs text, and a number may have lost digits (1.10 arrives as 1.1): make it a string")
	}
	if block := asMap(value); len(block) == 1 && n.placeholders {
		return r.fail(at, "this needs text, but is a map: make it a string; in YAML, a value that starts with a placeholder needs quotes")
	}
	return r.fail(at, "this needs text, but is %s: make it a string", describe(value))
}

// spellEnum lets each value go without the prefix that the API's UNSPECIFIED value shows.
func spellEnum(n *node) {
	for _, name := range n.Enum {
		prefix, _ := strings.CutSuffix(n.Enum[0], "UNSPECIFIED")
		if short := strings.TrimPrefix(name, prefix); short != "" {
			n.spell(name, short)
		}
		n.spell(name)
	}
}

func (r *reader) enum(n *node, at *place, value any) any {
	if name := n.spellings[fold(asText(value))]; name != "" {
		return name
	}
	choices := slices.DeleteFunc(slices.Clone(n.Enum), func(name string) bool { return strings.HasSuffix(name, "_UNSPECIFIED") })
	if near := nearest(asText(value), n.spellings); near != "" {
		return r.fail(at, "%s is not one of %s: did you mean %s?", show(value), either(choices), near)
	}
	return r.fail(at, "%s is not a value of this field: write %s", show(value), either(choices))
}

func (r *reader) boolean(at *place, value any) any {
	if _, isBool := value.(bool); isBool {
		return value
	}
	switch strings.ToLower(asText(value)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	}
	return r.fail(at, "%s is not a boolean: write true or false", show(value))
}

func (r *reader) integer(n *node, at *place, value any) any {
	whole, ok := integerOf(value)
	switch {
	case !ok:
		return r.fail(at, "%s is not a whole number, or is too large: write digits only, such as 120", show(value))
	case whole < 0 && n.Kind != integerKind:
		return r.fail(at, "%d is negative: write 0 or more", whole)
	case n.Kind == int64Kind:
		return strconv.FormatInt(whole, 10)
	case n.Kind == int32Kind && whole > math.MaxInt32, whole > largestExact, whole < -largestExact:
		return r.fail(at, "%d is too large: write a smaller number", whole)
	case n.Kind == int32Kind:
		return float64(whole)
	}
	return whole
}

func integerOf(value any) (int64, bool) {
	if f, isFloat := value.(float64); isFloat && math.Abs(f) > largestExact {
		return 0, false
	}
	text, isNumber := numberText(value)
	if !isNumber {
		text = asText(value)
	}
	found := wholeNumber.FindStringSubmatch(text)
	if found == nil {
		return 0, false
	}
	whole, err := strconv.ParseInt(found[1], 10, 64)
	return whole, err == nil
}

func numberText(value any) (string, bool) {
	switch v := value.(type) {
	case int:
		return strconv.Itoa(v), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	}
	return "", false
}

func (r *reader) duration(at *place, value any) any {
	text, isNumber := numberText(value)
	if !isNumber {
		text = strings.ToLower(strings.ReplaceAll(asText(value), " ", ""))
	}
	length, err := time.ParseDuration(text)
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		var count uint64
		count, err = strconv.ParseUint(days, 10, 16)
		length = time.Duration(count) * 24 * time.Hour
	}
	if err != nil || length < 0 {
		return r.fail(at, "%s is not a length of time: write a number with its unit, such as 90s, 10m or 2h", show(value))
	}
	seconds := fmt.Sprintf("%d.%09d", length/time.Second, length%time.Second)
	for range 3 { // the API gives 0, 3, 6 or 9 decimals
		seconds = strings.TrimSuffix(seconds, "000")
	}
	return strings.TrimSuffix(seconds, ".") + "s"
}

func (r *reader) timestamp(at *place, value any) any {
	if when, isTime := value.(time.Time); isTime {
		value = when.UTC().Format(time.RFC3339Nano)
	}
	when, err := time.Parse(time.RFC3339Nano, asText(value))
	if err != nil {
		return r.fail(at, "%s is not a time with a zone: write it like 2030-01-31T12:00:00Z", show(value))
	}
	return when.UTC().Format(time.RFC3339Nano)
}

var toStandardBase64 = strings.NewReplacer("-", "+", "_", "/", " ", "")

func (r *reader) base64(at *place, value any) any {
	switch v := value.(type) {
	case []byte:
		return base64.StdEncoding.EncodeToString(v)
	case string:
		if strings.HasPrefix(v, "-----BEGIN CERTIFICATE") {
			return base64.StdEncoding.EncodeToString([]byte(v + "\n"))
		}
		if data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(toStandardBase64.Replace(v), "=")); err == nil {
			return base64.StdEncoding.EncodeToString(data)
		}
	}
	return r.fail(at, "this is not base64: write base64 text, or a PEM certificate")
}

// show spells a short scalar for a message, and describes anything else.
func show(value any) string {
	if text, isNumber := numberText(value); isNumber {
		return text
	}
	if text := asText(value); text != "" && len(text) < 64 && !strings.ContainsAny(text, ":=") {
		return quote(text)
	} else if text != "" {
		return "this text"
	}
	return describe(value)
}

// describe names a value's type. It never shows the value, which may be a misplaced secret.
func describe(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		if v == "" {
			return "empty text"
		}
		return "text"
	case bool:
		return "the boolean " + strconv.FormatBool(v)
	case int, int64, float64:
		return "a number"
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case map[string]any, entryList:
		return "a map"
	case time.Time:
		return "a timestamp"
	case []byte:
		return "bytes"
	}
	return fmt.Sprintf("a value of the unsupported type %T", value)
}
