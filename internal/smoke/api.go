package smoke

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"google.golang.org/api/googleapi"
)

const (
	pollEvery      = 5 * time.Second
	operationLimit = 20 * time.Minute
	// patience is how long something that may come late is waited for.
	patience = 5 * time.Minute
)

// object is JSON as Google sent it: the libraries' structs cannot tell false from absent.
type object = map[string]any

func at(value any, path ...string) any {
	for _, key := range path {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

func textAt(value any, path ...string) string {
	text, _ := at(value, path...).(string)
	return text
}

func show(value any) string {
	if value == nil {
		return "absent"
	}
	text, _ := json.Marshal(value) // it was decoded from JSON
	return string(text)
}

// contains reports whether got has all that want has. The server may add more.
func contains(got, want any) bool {
	fields, ok := want.(object)
	if !ok {
		return show(got) == show(want)
	}
	for key, value := range fields {
		if !contains(at(got, key), value) {
			return false
		}
	}
	return got != nil
}

func (t *Test) call(ctx context.Context, method, service, path string, body object) (object, error) {
	base := "https://" + service + ".googleapis.com"
	if t.Endpoint != "" {
		base = strings.TrimRight(t.Endpoint, "/")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if method != http.MethodGet {
		ctx = context.WithoutCancel(ctx) // the cleanup needs to know what a write started
	}
	var payload []byte
	if body != nil {
		payload = []byte(show(body))
	}
	req, err := http.NewRequestWithContext(ctx, method, base+"/"+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := t.Client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if err := googleapi.CheckResponse(resp); err != nil {
		return nil, err
	}
	var answer object
	err = json.NewDecoder(resp.Body).Decode(&answer)
	return answer, err
}

func (t *Test) get(ctx context.Context, path string) (object, error) {
	return t.call(ctx, http.MethodGet, "gkehub", path, nil)
}

// list returns the items under key on every page.
func (t *Test) list(ctx context.Context, path, key string) (items []any, err error) {
	for query := ""; ; {
		page, err := t.get(ctx, path+query)
		if err != nil {
			return nil, err
		}
		if page["unreachable"] != nil {
			return nil, fmt.Errorf("the list is incomplete: %s is unreachable", show(page["unreachable"]))
		}
		more, _ := page[key].([]any)
		items = append(items, more...)
		token := textAt(page, "nextPageToken")
		if token == "" {
			return items, nil
		}
		query = "?pageToken=" + url.QueryEscape(token)
	}
}

// httpStatus is 0 for an error that is not an API's answer.
func httpStatus(err error) int {
	if answer, ok := errors.AsType[*googleapi.Error](err); ok {
		return answer.Code
	}
	return 0
}

// operationError is an operation that ended badly.
type operationError struct {
	code    int
	message string
}

func (e *operationError) Error() string {
	return fmt.Sprintf("the operation failed with code %d: %s", e.code, e.message)
}

// start makes a write to the Hub, and returns the path of its operation.
func (t *Test) start(ctx context.Context, method, path string, body object) (string, error) {
	op, err := t.call(ctx, method, "gkehub", path, body)
	if err != nil {
		return "", err
	}
	version, _, _ := strings.Cut(path, "/")
	operation := version + "/" + textAt(op, "name")
	t.operations = append(t.operations, operation)
	return operation, nil
}

func (t *Test) finish(ctx context.Context, operation string) error {
	var op object
	_, done, err := t.until(ctx, operationLimit, func() (_ bool, err error) {
		if op, err = t.get(ctx, operation); httpStatus(err) >= http.StatusTooManyRequests {
			return false, nil
		}
		return op["done"] == true, err
	})
	switch code, failed := at(op, "error", "code").(float64); {
	case err != nil:
		return err
	case !done:
		return fmt.Errorf("%s was not seen to end within %s", operation, operationLimit)
	case failed:
		return &operationError{int(code), textAt(op, "error", "message")}
	}
	return nil
}

func (t *Test) write(ctx context.Context, method, path string, body object) error {
	operation, err := t.start(ctx, method, path, body)
	if err != nil {
		return err
	}
	return t.finish(ctx, operation)
}

// until polls for up to limit, and returns how long it waited.
func (t *Test) until(ctx context.Context, limit time.Duration, done func() (bool, error)) (waited time.Duration, ok bool, err error) {
	for began := t.Clock.Now(); ; waited = t.Clock.Now().Sub(began).Round(time.Second) {
		if ok, err = done(); ok || err != nil || waited >= limit {
			return waited, ok && err == nil, err
		}
		if err := t.Clock.Sleep(ctx, pollEvery); err != nil {
			return waited, false, err
		}
	}
}
