// Command enroller is Fleet Enroller's command line.
package main

import (
	"os"

	"github.com/fleet-enroller/enroller/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
