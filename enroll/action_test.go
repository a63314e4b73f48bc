package enroll

import (
	"maps"
	"slices"
	"testing"
)

func TestEveryActionHasARow(t *testing.T) {
	checkEqual(t, "the keys of actions", slices.Sorted(maps.Keys(actions)), constantsIn[Action](t, "action.go", "Action"))
}
