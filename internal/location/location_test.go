package location

import "testing"

func TestRegion(t *testing.T) {
	for location, want := range map[string]string{
		"europe-west4-a":            "europe-west4",
		"europe-west10-b":           "europe-west10",
		"northamerica-northeast1-c": "northamerica-northeast1",
		"us-central1-ai1a":          "us-central1",
		"us-south1-ai1b":            "us-south1",
		"europe-west4":              "europe-west4",
		"global":                    "global",
		"not-a-zone":                "not-a-zone",
		"--":                        "--",
		"":                          "",
	} {
		if got := Region(location); got != want {
			t.Errorf("Region(%q) = %q, want %q", location, got, want)
		}
	}
}
