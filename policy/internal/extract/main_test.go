package main

import (
	"bytes"
	"os"
	"testing"

	_ "google.golang.org/api/googleapi" // makes go test download the module
)

func TestExtractIsCurrent(t *testing.T) {
	want, err := extract()
	if err != nil {
		t.Fatal(err)
	}
	have, err := os.ReadFile("../../api.json")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(have, want) {
		t.Error("policy/api.json is stale: run go generate ./policy")
	}
}
