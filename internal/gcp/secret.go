package gcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	secretmanager "google.golang.org/api/secretmanager/v1"

	"github.com/fleet-enroller/enroller/enroll"
)

// secret returns a secret, and the name of the very version that was read.
func (c *Client) secret(ctx context.Context, ref string) (value, name string, err error) {
	service, err := c.secrets()
	if err != nil {
		return "", "", err
	}
	version, err := call(ctx, c, projectOf(ref), func() (*secretmanager.AccessSecretVersionResponse, error) {
		return service.Projects.Secrets.Versions.Access(ref).Context(ctx).Do()
	})
	if isKind(err, enroll.Denied) || isKind(err, enroll.Missing) || isKind(err, enroll.Rejected) {
		return "", "", &enroll.Fault{Kind: enroll.NoSecret, Message: "cannot read " + ref + ": " + err.Error()}
	} else if err != nil {
		return "", "", err
	}
	var secret []byte
	if version.Payload != nil {
		secret, _ = base64.StdEncoding.DecodeString(version.Payload.Data)
	}
	if len(secret) == 0 {
		return "", "", &enroll.Fault{Kind: enroll.NoSecret, Message: ref + " is empty"}
	}
	return string(secret), cmp.Or(version.Name, ref), nil
}

// mask takes the secrets that a request held out of its error, which is going into a record and the log.
func (c *Client) mask(ctx context.Context, fault *enroll.Fault, versions []string) {
	if fault == nil {
		return
	}
	for _, version := range versions {
		secret, _, err := c.secret(ctx, version)
		if err != nil {
			fault.Message = "Google's message is withheld, since it could quote a secret."
			return
		}
		fault.Message = strings.ReplaceAll(fault.Message, strings.TrimSpace(secret), "***")
	}
}
