//go:build !unix

package testenv

import (
	"errors"
	"os/exec"
)

func startGroup(*exec.Cmd) (kill func(), err error) {
	return nil, errors.New("it needs Unix process groups")
}
