package gcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	secretmanager "google.golang.org/api/secretmanager/v1"

	"github.com/fleet-enroller/enroller/enroll"
)

// accessSecret returns a secret, and the name of the version that was read, where ref may say "latest".
func (c *Client) accessSecret(ctx context.Context, ref string) (value, name string, err error) {
	service, err := c.secrets()
	if err != nil {
		return "", "", err
	}
	version, err := call(ctx, c, projectOf(ref), func() (*secretmanager.AccessSecretVersionResponse, error) {
		return service.Projects.Secrets.Versions.Access(ref).Context(ctx).Do()
	})
	if isKind(err, enroll.Denied, enroll.Missing, enroll.Rejected) {
		return "", "", &enroll.Fault{Kind: enroll.NoSecret, Message: "cannot read " + ref + ": " + err.Error()}
	}
	if err != nil {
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

// maskSecrets removes the secrets that a request held from the message of its fault, because that
// message goes into the record and the log.
func (c *Client) maskSecrets(ctx context.Context, fault *enroll.Fault, versions []string) {
	if fault == nil {
		return
	}
	for _, version := range versions {
		secret, _, err := c.accessSecret(ctx, version)
		if err != nil {
			fault.Message = "Google's message is withheld, since it could quote a secret."
			return
		}
		fault.Message = strings.ReplaceAll(fault.Message, strings.TrimSpace(secret), "***")
	}
}
