// Package faults runs random histories against the function while everything around it fails, and
// checks the end against a model that shares no code with the planner. It may import anything.
package faults
