package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/store"
)

func TestRetryOnConflict(t *testing.T) {
	conflict := fmt.Errorf("saving: %w", enroll.ErrChanged)
	outage := errors.New("unavailable")
	for name, tc := range map[string]struct {
		// results are what the update returns on each run. It must run once for each.
		results []error
		want    error
	}{
		"a success is not repeated":       {results: []error{nil}},
		"another error is not repeated":   {results: []error{outage}, want: outage},
		"a conflict is tried again":       {results: []error{conflict, nil}},
		"another error ends the retrying": {results: []error{conflict, outage}, want: outage},
		"the fifth try can succeed":       {results: []error{conflict, conflict, conflict, conflict, nil}},
		"the fifth conflict is returned":  {results: []error{conflict, conflict, conflict, conflict, conflict}, want: enroll.ErrChanged},
	} {
		t.Run(name, func(t *testing.T) {
			runs := 0
			err := store.RetryOnConflict(func() error {
				if runs == len(tc.results) {
					t.Fatal("ran once too often")
				}
				runs++
				return tc.results[runs-1]
			})
			if !errors.Is(err, tc.want) || runs != len(tc.results) {
				t.Errorf("got %v after %d runs, want %v after %d", err, runs, tc.want, len(tc.results))
			}
		})
	}
}
