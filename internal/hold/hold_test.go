package hold

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)

type fields = map[string]any

func TestRead(t *testing.T) {
	const unreadable, noZone = "cannot be read", "no time zone"
	for _, c := range []struct {
		fields   fields
		lasts    time.Duration
		mistakes []string
	}{
		{fields: fields{"for": "4h0m0s"}, lasts: 4 * time.Hour},
		{fields: fields{"for": "7d"}, lasts: 7 * day},
		{fields: fields{" For ": "1D 12H"}, lasts: 36 * time.Hour},
		{fields: fields{"for": "30 MIN"}, lasts: 30 * time.Minute},
		{fields: fields{"for": "1.5 days"}, lasts: 36 * time.Hour},
		{fields: fields{"duration": "2 weeks"}, lasts: 14 * day},
		{fields: fields{"for": "99999999d"}, lasts: 100 * 365 * day},
		{fields: fields{"for": "0s"}, lasts: 0},
		{fields: fields{"until": "90m"}, lasts: 90 * time.Minute},
		{fields: fields{"until": noon.Add(time.Hour), "for": nil}, lasts: time.Hour},
		{fields: fields{"expires_at": "2026-01-05T15:00:00.5+01:00"}, lasts: 2*time.Hour + 500*time.Millisecond},
		{fields: fields{"until": "2026-01-05 15:00 utc"}, lasts: 3 * time.Hour},
		{fields: fields{"until": "2026-01-05 15:00:00 -0500"}, lasts: 8 * time.Hour},
		{fields: fields{"reason": "incident"}, lasts: day},

		{fields: fields{"until": "2026-01-05 09:00"}, lasts: 9 * time.Hour, mistakes: []string{noZone}},
		{fields: fields{"until": "2026-01-07"}, lasts: 3 * day, mistakes: []string{noZone}},
		{fields: fields{"until": "01/02/2026"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"until": "2026-01-05 15:00 CST"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": int64(4)}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": "4"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": ""}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": "-4h"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": "1M"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": "2 M 3d"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"for": "1 month"}, lasts: day, mistakes: []string{unreadable}},
		{fields: fields{"ends": "7d"}, lasts: day, mistakes: []string{`"ends" is not a field`}},
		{fields: fields{"for": "4h", "until": noon.Add(-day)}, lasts: 4 * time.Hour, mistakes: []string{"more than one end"}},
		{fields: fields{"until": noon.Add(-day)}, lasts: -day, mistakes: []string{"ended before it was saved"}},
	} {
		got := Read(c.fields, noon)
		if got.Until.Sub(noon) != c.lasts || !slices.EqualFunc(got.Mistakes, c.mistakes, strings.Contains) {
			t.Errorf("%v lasts %v with %q, want %v with %q", c.fields, got.Until.Sub(noon), got.Mistakes, c.lasts, c.mistakes)
		}
	}
}

func TestReason(t *testing.T) {
	for want, typed := range map[string]fields{
		"incident": {"Reason": " incident ", "for": "1h"},
		"4711":     {"reason": int64(4711), "for": "1h"},
		"incident (no readable until, so it lasts a day)": {"reason": "incident"},
	} {
		if got := Read(typed, noon).Reason; got != want {
			t.Errorf("%v gave the reason %q, want %q", typed, got, want)
		}
	}
}

func TestNearestRecord(t *testing.T) {
	records := []string{"acme-prod_us-east1_web", "acme-prod_us-east1_api", "acme-staging_europe-west4_api"}
	for id, want := range map[string]string{
		"acme-prod_us-east1_wbe":     records[0],
		"ACME-PROD_us-east1_web":     records[0],
		"acme-prod-us-east1-web":     records[0],
		"gke_acme-prod_us-east1_api": records[1],
		"200_us-east1_web":           records[0],
		"web":                        records[0],
		"api":                        "",
		"freeze":                     "",
	} {
		if got := nearestRecord(id, records); got != want {
			t.Errorf("%q gave %q, want %q", id, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("1d 12h")
	f.Add("2026-01-05 15:00 UTC")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Read(fields{"for": text}, noon); got.Until.Before(noon) && len(got.Mistakes) == 0 {
			t.Errorf("%q ended at %v, and nothing was noted", text, got.Until)
		}
	})
}
