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

	"github.com/fleet-enroller/enroller/internal/credential"
)

// largestExact is the largest whole number that survives a trip through a JSON decoder.
const largestExact = 1<<53 - 1

var wholeNumber = regexp.MustCompile(`^([+-]?\d+)(?:\.0*)?$`)

// scalar reads a value that is neither a map nor a list.
func (r *reader) scalar(n *node, at *place, value any) any {
	if text, isText := value.(string); isText {
		value = trim(text)
		switch {
		case credential.InURL(text):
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
		if n.allowsPlaceholders {
			if err := checkPlaceholders(text); err != nil {
				return r.fail(at, "%v", err)
			}
		}
		return text
	}
	if whole, ok := integerOf(value); ok && n.allowsNumber {
		return strconv.FormatInt(whole, 10)
	}
	if _, isNumber := numberText(value); isNumber {
		return r.fail(at, "this needs text, and a number may have lost digits (1.10 arrives as 1.1): make it a string")
	}
	if block := asMap(value); len(block) == 1 && n.allowsPlaceholders {
		return r.fail(at, "this needs text, but is a map: make it a string; in YAML, a value that starts with a placeholder needs quotes")
	}
	return r.fail(at, "this needs text, but is %s: make it a string", describe(value))
}

func (r *reader) enum(n *node, at *place, value any) any {
	if name := n.nameFor(asText(value)); name != "" {
		return name
	}
	choices := slices.DeleteFunc(slices.Clone(n.Enum), func(name string) bool { return strings.HasSuffix(name, "_UNSPECIFIED") })
	if near := nearest(asText(value), n.spellings); near != "" {
		return r.fail(at, "%s is not one of %s: did you mean %s?", show(value), joinWithOr(choices), near)
	}
	return r.fail(at, "%s is not a value of this field: write %s", show(value), joinWithOr(choices))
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

// integer gives a whole number the type that it has in the API's JSON: text for 64 bits, and a float for 32.
func (r *reader) integer(n *node, at *place, value any) any {
	whole, ok := integerOf(value)
	if !ok {
		return r.fail(at, "%s is not a whole number, or is too large: write digits only, such as 120", show(value))
	}
	isInexact := whole > largestExact || whole < -largestExact
	overflows := n.Kind == int32Kind && whole > math.MaxInt32
	switch {
	case whole < 0 && n.Kind != integerKind:
		return r.fail(at, "%d is negative: write 0 or more", whole)
	case n.Kind == int64Kind:
		return strconv.FormatInt(whole, 10)
	case isInexact || overflows:
		return r.fail(at, "%d is too large: write a smaller number", whole)
	case n.Kind == int32Kind:
		return float64(whole)
	}
	return whole
}

// integerOf reads a whole number from a number or from text, such as 120, 120.0 or "120".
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

// numberText spells value if it is a number.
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
	length, err := parseDuration(text)
	if err != nil || length < 0 {
		return r.fail(at, "%s is not a length of time: write a number with its unit, such as 90s, 10m or 2h", show(value))
	}
	return apiDuration(length)
}

// parseDuration reads what time.ParseDuration does, and also whole days, such as 7d.
func parseDuration(text string) (time.Duration, error) {
	digits, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseUint(digits, 10, 16)
	return time.Duration(days) * 24 * time.Hour, err
}

// apiDuration spells a length of time as the API does: in seconds, with 0, 3, 6 or 9 decimals.
func apiDuration(length time.Duration) string {
	seconds := fmt.Sprintf("%d.%09d", length/time.Second, length%time.Second)
	for range 3 {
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
		unpadded := strings.TrimRight(toStandardBase64.Replace(v), "=")
		if data, err := base64.RawStdEncoding.DecodeString(unpadded); err == nil {
			return base64.StdEncoding.EncodeToString(data)
		}
	}
	return r.fail(at, "this is not base64: write base64 text, or a PEM certificate")
}
