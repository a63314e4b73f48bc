package main

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

func TestABackfillIsQuickAndLean(t *testing.T) {
	testenv.Slow(t, "enrolls 500 clusters")
	t.Parallel()
	targets, err := backfillTargets()
	if err != nil {
		t.Fatal(err)
	}
	for _, one := range targets {
		if t.Logf("%+v", one); !one.met {
			t.Errorf("missed: %s", one.work)
		}
	}
}

func TestANewClusterDoesNotWaitForABackfill(t *testing.T) {
	testenv.Slow(t, "enrolls 400 clusters")
	t.Parallel()
	one, err := newcomerTarget(worstReadyAt)
	if t.Logf("%+v", one); err != nil || !one.met {
		t.Errorf("missed, or: %v", err)
	}
}
