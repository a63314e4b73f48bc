package policy

import "testing"

func TestVersionOrder(t *testing.T) {
	rising := []string{"1.9.9", "1.10.7-gke.6", "1.10.7-gke.10", "1.30.99", "1.31", "1.31.0-gke.1", "v1.31.1", "1.35.1-gke.1396002+preview", "2.0"}
	for i, one := range rising {
		for j, other := range rising {
			version, err := ParseVersion(one)
			floor, _ := ParseVersion(other)
			if err != nil || version.AtLeast(floor) != (i >= j) {
				t.Errorf("%s at least %s: %v, %v", one, other, version.AtLeast(floor), err)
			}
		}
	}
	for _, text := range []string{"", "latest", "1", "1.x", "1.31-gke.1", ">=1.31", "1.31.2.4"} {
		if _, err := ParseVersion(text); err == nil {
			t.Errorf("ParseVersion(%q) gave no error", text)
		}
	}
}
