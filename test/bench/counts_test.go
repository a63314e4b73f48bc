package main

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

// These are counts, and so the same on any machine. The sweep has fewer clusters than in the benchmark, to be quick.

func TestOneClusterTakesFewCalls(t *testing.T) {
	t.Parallel()
	if c, err := countOne(0); err != nil || c.calls > mostCalls || c.writes != 3 {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestBytesForEachClusterDoNotGrow(t *testing.T) {
	testenv.Slow(t, "enrolls 300 clusters")
	t.Parallel()
	few, err := countBackfill(10)
	if err != nil {
		t.Fatal(err)
	}
	many, err := countBackfill(300)
	if t.Logf("%+v for 10, and %+v for 300", few, many); err != nil || float64(many.bytes)/300 > mostGrowth*float64(few.bytes)/10 {
		t.Errorf("they grow, or: %v", err)
	}
}

func TestAnUnchangedSweepIsCheap(t *testing.T) {
	testenv.Slow(t, "sweeps a large fleet")
	t.Parallel()
	if c, err := countSweep(200); err != nil || c.calls < 50 || c.all >= mostSweepCalls || c.writes > 0 || c.recordsRewritten > 0 {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestAnIdleDayIsFree(t *testing.T) {
	testenv.Slow(t, "simulates a day of a large fleet")
	t.Parallel()
	if c, err := countIdleDay(); err != nil || c.reads < 24*400 || c.reads > freeReads || c.stores > freeWrites {
		t.Errorf("%+v, %v", c, err)
	}
}
