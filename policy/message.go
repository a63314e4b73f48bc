package policy

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/credential"
)

// This file spells what an author typed for an error message, which must never repeat a secret.

var queryString = regexp.MustCompile(`\?\S*=\S*`)

// quote shows typed text in a message: short, and without the parts of an address that may hold a secret.
func quote(text string) string {
	text = credential.RedactAnyUser(text)
	text = queryString.ReplaceAllString(text, "?***")
	return strconv.Quote(shorten(text))
}

func shorten(text string) string {
	const longest = 200
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// joinWithOr lists choices as "a, b or c".
func joinWithOr(choices []string) string {
	if last := len(choices) - 1; last > 0 {
		return strings.Join(choices[:last], ", ") + " or " + choices[last]
	}
	return strings.Join(choices, "")
}

// show spells a number or a short text for a message, and describes anything else.
func show(value any) string {
	if number, isNumber := numberText(value); isNumber {
		return number
	}
	text := asText(value)
	if text == "" {
		return describe(value)
	}
	mayHoldSecret := len(text) >= 64 || strings.ContainsAny(text, ":=")
	if mayHoldSecret {
		return "this text"
	}
	if strings.ContainsFunc(text, isFullWidth) {
		return quote(text) + ", which has full-width characters,"
	}
	return quote(text)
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
