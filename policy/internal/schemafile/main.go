// Command schemafile writes docs/policy.schema.json. It imports only package policy.
package main

import (
	"log"
	"os"

	"github.com/fleet-enroller/enroller/policy"
)

func main() {
	if err := os.WriteFile("../docs/policy.schema.json", policy.JSONSchema(), 0o644); err != nil {
		log.Fatal(err)
	}
}
