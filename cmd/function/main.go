// Command function runs the Cloud Function as a process of its own, on 127.0.0.1:$PORT, for use
// with the sandbox. Cloud Run builds its own main package.
package main

import (
	"cmp"
	"log"
	"os"

	"github.com/GoogleCloudPlatform/functions-framework-go/funcframework"

	_ "github.com/fleet-enroller/enroller"
)

func main() {
	if err := os.Setenv("FUNCTION_TARGET", "Enroll"); err != nil {
		log.Fatal(err)
	}
	log.Fatal(funcframework.StartHostPort("127.0.0.1", cmp.Or(os.Getenv("PORT"), "8080")))
}
