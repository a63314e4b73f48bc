package main

import (
	"slices"
	"testing"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

// These are smaller than the benchmark's, but each sweep still takes several invocations.

func TestAnIdleSweepReadsTheFleetOnce(t *testing.T) {
	testenv.Slow(t, "sweeps 300 projects")
	t.Parallel()
	few, err := countIdleSweep(30)
	if err != nil {
		t.Fatal(err)
	}
	many, err := countIdleSweep(300)
	if err != nil || many.memberLists != 1 || float64(many.bytes)/10 > mostSweepGrowth*float64(few.bytes) {
		t.Errorf("%+v for 30 projects, and %+v for 300: %v", few, many, err)
	}
}

func TestASweepResumesInsideAProject(t *testing.T) {
	testenv.Slow(t, "sweeps 700 clusters")
	t.Parallel()
	if c, err := countScopedSweep(700); err != nil || !c.foundAll(700) || c.Messages != 700 {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestASweepResumesInsideTheFolderWalk(t *testing.T) {
	testenv.Slow(t, "walks 2,000 folders")
	t.Parallel()
	if c, err := countFolderSweep(2000); err != nil || !c.foundAll(2000/clusterEvery) {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestRemovedRecordsAreNotReadAgain(t *testing.T) {
	testenv.Slow(t, "simulates two days")
	t.Parallel()
	if reads, err := countChurn(20, 2); err != nil || slices.Max(reads) > reads[0] {
		t.Errorf("idle hours read %v: %v", reads, err)
	}
}
