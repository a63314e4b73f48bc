package clock

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestATimeoutEndsASleepOnSimulatedTime(t *testing.T) {
	for name, tc := range map[string]struct {
		outer, inner time.Duration
		detached     bool
		slept        time.Duration
		want         error
	}{
		"there is time":                {outer: time.Hour, inner: time.Hour, slept: time.Minute},
		"the inner one ends first":     {outer: time.Hour, inner: time.Second, slept: time.Second, want: context.DeadlineExceeded},
		"the outer one ends first":     {outer: time.Second, inner: time.Hour, slept: time.Second, want: context.DeadlineExceeded},
		"detached from the outer one":  {outer: time.Second, inner: time.Hour, detached: true, slept: time.Minute},
		"detached, with its own limit": {outer: time.Second, inner: 5 * time.Second, detached: true, slept: 5 * time.Second, want: context.DeadlineExceeded},
	} {
		c := NewSimulated()
		var err error
		var slept time.Duration
		c.Go(func() {
			outer, cancelOuter := c.WithTimeout(t.Context(), tc.outer)
			defer cancelOuter()
			parent := outer
			if tc.detached {
				parent = context.WithoutCancel(outer)
			}
			ctx, cancel := c.WithTimeout(parent, tc.inner)
			defer cancel()
			err = c.Sleep(ctx, time.Minute)
			slept = c.Now().Sub(Start)
		})
		c.Run(2 * time.Hour)
		if !errors.Is(err, tc.want) || slept != tc.slept {
			t.Errorf("%s: got %v after %s", name, err, slept)
		}
	}
}
