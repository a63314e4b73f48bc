package trigger

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// fromDocument takes only the path from a Firestore event. The policy itself is read afresh.
func fromDocument(subject, document string, data []byte) Work {
	path := cmp.Or(document, strings.TrimPrefix(subject, "documents/"))
	// An attribute may or may not be percent-encoded, depending on how it travelled. The data's name never is.
	if path == "" || strings.Contains(path, "%") {
		_, named, _ := strings.Cut(documentName(data), "/documents/")
		decoded, _ := url.PathUnescape(path)
		path = cmp.Or(named, decoded, path)
	}
	if path == "" {
		return reject("the Firestore event names no document")
	}
	id, isPolicy := strings.CutPrefix(path, "policies/")
	if !isPolicy || id == "" || strings.Contains(id, "/") {
		return ignore("document %.200q is not a policy", path)
	}
	return Work{Kind: PolicyChanged, Policy: id}
}

// documentName finds the name in DocumentEventData, as JSON or protobuf.
func documentName(data []byte) string {
	var event struct{ Value, OldValue struct{ Name string } }
	if json.Unmarshal(data, &event) == nil {
		return cmp.Or(event.Value.Name, event.OldValue.Name)
	}
	const value, oldValue, name = 1, 2, 1
	return cmp.Or(string(bytesField(bytesField(data, value), name)), string(bytesField(bytesField(data, oldValue), name)))
}

func bytesField(message []byte, want protowire.Number) []byte {
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeTag(message)
		if n < 0 {
			return nil
		}
		message = message[n:]
		if number == want && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message)
			return value
		}
		if n = protowire.ConsumeFieldValue(number, kind, message); n < 0 {
			return nil
		}
		message = message[n:]
	}
	return nil
}
