// Package test holds the tests that run the whole product: scenarios, fault runs, peers and
// benchmarks. It may import anything.
package test
