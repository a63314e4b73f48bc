package gcp

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
)

func TestRequestsShareLoads(t *testing.T) {
	for _, tc := range []struct {
		name      string
		fresh     bool
		loadTakes time.Duration
		failing   int
		// want gives the load whose answer each of four requests gets. They come a millisecond apart.
		want []int
	}{
		{name: "a load that is under way will do", loadTakes: 5 * time.Second, want: []int{1, 1, 1, 1}},
		{name: "a fresh read needs one that began after it", fresh: true, loadTakes: time.Second, want: []int{1, 2, 2, 2}},
		{name: "a failure is not shared", loadTakes: time.Second, failing: 1, want: []int{1, 2, 2, 2}},
		{name: "the wait ends", loadTakes: 2 * maxCacheWait, want: []int{1, 2, 3, 4}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			simulated := clock.NewSimulated()
			defer simulated.Stop()
			c := newCache[int](simulated, time.Minute)
			loads := 0
			load := func() (int, error) {
				loads++
				number := loads
				err := simulated.Sleep(t.Context(), tc.loadTakes)
				if number == tc.failing {
					err = errors.New("refused")
				}
				return number, err
			}
			got := make([]int, len(tc.want))
			for i := range got {
				simulated.AfterFunc(time.Duration(i)*time.Millisecond, func() { got[i], _ = c.get(t.Context(), "key", tc.fresh, load) })
			}
			simulated.Run(time.Hour)
			if !slices.Equal(got, tc.want) {
				t.Errorf("got the answers of loads %v, want %v", got, tc.want)
			}
		})
	}
}
