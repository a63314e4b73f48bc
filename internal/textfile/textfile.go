// Package textfile turns a file's bytes into text. It imports nothing of ours.
package textfile

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the text of a file that is UTF-8, or is UTF-16 with a byte order mark. It drops the mark.
// Bytes in any other encoding come back unchanged, for the caller to refuse.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}
