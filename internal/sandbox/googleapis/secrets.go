package googleapis

import (
	"encoding/base64"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"
)

var secretIDPattern = regexp.MustCompile(`^[-_a-zA-Z0-9]+$`)

func (p *project) secretName(id string) string { return "projects/" + p.Number + "/secrets/" + id }

func (s *Server) createSecret(r *request) (object, error) {
	id := r.param("secretId")
	if len(id) > 255 || !secretIDPattern.MatchString(id) {
		return nil, invalid("The secret ID %q must have 1 to 255 letters, digits, dashes and underscores.", id)
	}
	name := r.project.secretName(id)
	if _, exists := r.project.secrets[id]; exists {
		return nil, fail(codeAlreadyExists, "Secret [%s] already exists.", name)
	}
	r.project.secrets[id] = nil
	return overlay(r.body, object{"name": name, "createTime": s.now()}), nil
}

func (s *Server) addSecretVersion(r *request) (object, error) {
	id := r.ids["secrets"]
	versions, exists := r.project.secrets[id]
	if !exists {
		return nil, fail(codeNotFound, "Secret [%s] not found.", r.project.secretName(id))
	}
	// Google takes both base64 alphabets, padded or not.
	text := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(textAt(r.body, "payload.data"))
	data, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil || len(data) == 0 {
		return nil, invalid("Invalid value at 'payload.data' (TYPE_BYTES): it must be base64, and not empty.")
	}
	checksum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	r.project.secrets[id] = append(versions, object{
		"data": base64.StdEncoding.EncodeToString(data), "dataCrc32c": strconv.FormatUint(uint64(checksum), 10),
	})
	return object{"name": r.project.secretName(id) + "/versions/" + strconv.Itoa(len(versions)+1), "state": "ENABLED", "createTime": s.now()}, nil
}

func (s *Server) accessSecretVersion(r *request) (object, error) {
	name, versions := r.project.secretName(r.ids["secrets"]), r.project.secrets[r.ids["secrets"]]
	if len(versions) == 0 {
		return nil, fail(codeNotFound, "Secret [%s] not found or has no versions.", name)
	}
	n := len(versions)
	if version := r.ids["versions"]; version != "latest" {
		var err error
		if n, err = strconv.Atoi(version); err != nil || n < 1 || n > len(versions) {
			return nil, fail(codeNotFound, "Secret Version [%s/versions/%s] not found.", name, version)
		}
	}
	return object{"name": name + "/versions/" + strconv.Itoa(n), "payload": versions[n-1]}, nil
}
