// Package upgrade tests that today's function can take over from a released one. Each folder in
// testdata is a fixture:
//
//	before.yaml    a scenario that the release played
//	after.yaml     the steps that follow the upgrade, and what they must lead to
//	recorded.yaml  what the release left in Firestore and at Google, and what it did in after.yaml
//
// A recording stands for a deployed database, so it is never edited or recorded again to make a test
// pass. To add a fixture, write the two scenario files and run, from this folder:
//
//	./record.sh 78ad9d0 NAME
//
// Releases differ in timing, so give each step of after.yaml enough time to come to rest.
//
// The recorder compiles this package inside the release. So outside its tests it may import only the
// sandbox and internal/scenario.
package upgrade
