package repository

import "testing"

func TestSame(t *testing.T) {
	for _, row := range []struct {
		one, other string
		same       bool
	}{
		{one: "https://git.example/acme/config", other: "https://git.example/acme/config.git/", same: true},
		{one: "https://GIT.example:443/acme/config", other: "git@git.example:acme/config.git", same: true},
		{one: "us-docker.pkg.dev/acme/config:v1", other: "us-docker.pkg.dev/acme/config:v2", same: true},
		{one: "https://git.example/acme/config", other: "https://git.example/acme/config/team"},
		{one: "https://git.example/acme/config", other: "https://git.example:8443/acme/config"},
		{one: "not an address", other: "not an address", same: true},
		{one: "not an address", other: "nor is this"},
	} {
		if got := Same(row.one, row.other); got != row.same {
			t.Errorf("Same(%q, %q) = %t, want %t", row.one, row.other, got, row.same)
		}
	}
}
