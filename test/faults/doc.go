// Package faults runs random histories against the function while everything around it fails, and
// checks the end against a model that shares no code with the planner. It may import anything.
//
// A history is made in history_test.go, as a small one (small_test.go) or one about rollouts
// (episodes_test.go, routes_test.go), from the steps in policies_test.go, clusters_test.go and
// surroundings_test.go. play_test.go plays it, and three things judge it:
//
//   - watch_test.go checks each write as it is sent;
//   - waves_test.go checks how far each bad value spread, from the evidence in timeline_test.go;
//   - model_test.go checks the end state.
package faults
