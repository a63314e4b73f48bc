package main

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

// This uses half of the benchmark's sizes, to be quick.
func TestBytesForEachAdoptedMemberDoNotGrow(t *testing.T) {
	testenv.Slow(t, "adopts 250 members")
	t.Parallel()
	few, err := countAdoption(50)
	if err != nil {
		t.Fatal(err)
	}
	many, err := countAdoption(200)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v for 50, and %+v for 200", few, many)
	if few.wholeFleet == 0 || float64(many.all) > mostGrowth*float64(few.all) {
		t.Error("they grow, or nothing was counted")
	}
}
