// Package rollout decides which existing cluster may be written with which change, so that a bad
// change stops at one cluster whatever made it due. docs/rollouts.md has the rules.
//
// The clusters and the rollouts talk through two values. A cluster's run files a Report: the writes
// for which it asks a place, and what came of those that it made. Next, which is pure, takes the
// reports in and gives out places. Each run then reads its Gate from the State, and sends a write
// only if Gate.PlaceFor allows it.
//
// It does no I/O, and of this module it imports only policy and internal/feature.
package rollout
