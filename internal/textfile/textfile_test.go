package textfile

import "testing"

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                      "",
		"aü":                    "aü",
		"\xef\xbb\xbfaü":        "aü",
		"\xff\xfea\x00\xfc\x00": "aü",
		"\xfe\xff\x00a\x00\xfc": "aü",
		"a\x00\xfc\x00":         "aü",
		"\x00a\x00\xfc":         "aü",
		"a\xfc":                 "a\xfc",
		"\xef\xbb\xbfa\xfc":     "a\xfc",
	} {
		if got, err := Decode([]byte(data)); err != nil || got != want {
			t.Errorf("Decode(%q) = %q, %v, want %q", data, got, err, want)
		}
	}
}
