// Package enroller is Fleet Enroller's Cloud Function. It imports only internal/app.
package enroller

import (
	"net/http"
	"os"
	"sync"

	"github.com/GoogleCloudPlatform/functions-framework-go/functions"

	"github.com/fleet-enroller/enroller/internal/app"
)

var handler = sync.OnceValue(func() http.Handler { return app.FromEnvironment(os.Getenv) })

func init() {
	// functions.CloudEvent can hang for good under concurrent requests, so events are decoded by our own handler.
	functions.HTTP("Enroll", Enroll)
}

// Enroll serves every trigger: audit entries, re-trigger messages, policy edits and the tick.
func Enroll(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) }
