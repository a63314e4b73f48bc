package smoke

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/google/uuid"
)

func (t *Test) clusterPath() string {
	return fmt.Sprintf("v1/projects/%s/locations/%s/clusters/%s", t.Cluster.Project, t.Cluster.Location, t.Cluster.Name)
}

func (t *Test) readCluster(ctx context.Context) (object, error) {
	return t.call(ctx, http.MethodGet, "container", t.clusterPath(), nil)
}

// create starts a registration.
func (t *Test) create(ctx context.Context, name, requestID string) (operation string, err error) {
	body := object{"endpoint": object{"gkeCluster": object{"resourceLink": t.Cluster.Link()}}}
	if t.issuer != "" {
		body["authority"] = object{"issuer": t.issuer}
	}
	return t.start(ctx, http.MethodPost, "v1/"+path.Dir(name)+"?membershipId="+path.Base(name)+"&requestId="+requestID, body)
}

// track puts a membership on the cleanup's list, unless its request was refused or never sent.
func (t *Test) track(name string, err error) {
	if httpStatus(err)/100 != 4 && !errors.Is(err, context.Canceled) {
		t.attempts = append(t.attempts, attempt{name, err != nil})
	}
}

func (t *Test) register(ctx context.Context) error {
	requestID := uuid.NewString()
	first, err := t.create(ctx, t.member, requestID)
	if t.track(t.member, err); err == nil {
		err = t.finish(ctx, first)
	}
	if err != nil {
		return fmt.Errorf("register the cluster: %w", err)
	}
	switch again, err := t.create(ctx, t.member, requestID); {
	case err == nil && again == first:
		t.note(replay, Holds, "The same operation came back.")
	case err == nil:
		if err := t.finish(ctx, again); ctx.Err() == nil {
			t.judge(replay, err == nil, "Another operation came back; its error: %v.", err)
		}
	case httpStatus(err) == http.StatusConflict:
		t.note(replay, Differs, "The repeat was refused: %v", err)
	default:
		t.note(replay, NotChecked, "The repeat failed: %v", err)
	}
	return nil
}

func (t *Test) tryFieldMask(ctx context.Context) error {
	m, err := t.get(ctx, "v1/"+t.member+"?fields=name,state(code)")
	if err != nil {
		return fmt.Errorf("read the membership: %w", err)
	}
	t.judge(partialResponse, len(m) == 2 && m["name"] != nil && at(m, "state", "code") != nil, "Asked for name,state(code), and got %s.", show(m))
	return nil
}

func (t *Test) tryClusterFleet(ctx context.Context) error {
	var cluster object
	waited, filled, err := t.until(ctx, patience, func() (_ bool, err error) {
		cluster, err = t.readCluster(ctx)
		return t.isMember(textAt(cluster, "fleet", "membership")), err
	})
	if err != nil {
		return fmt.Errorf("read the cluster: %w", err)
	}
	t.judge(fillsFleet, filled, "After %s, fleet is %s.", waited, show(cluster["fleet"]))
	return nil
}

// isMember leaves the project out, since Google writes it as an id or as a number.
func (t *Test) isMember(name string) bool {
	_, own, _ := strings.Cut(t.member, "/locations/")
	return strings.HasSuffix(name, "/locations/"+own)
}

func (t *Test) tryTwin(ctx context.Context) error {
	operation, err := t.create(ctx, t.twin, uuid.NewString())
	if t.track(t.twin, err); err == nil {
		err = t.finish(ctx, operation)
	}
	const alreadyExists = 6
	switch failed, ended := errors.AsType[*operationError](err); {
	case ended:
		t.judge(secondMember, failed.code == alreadyExists, "Code %d: %s", failed.code, failed.message)
	case err == nil:
		t.note(secondMember, Differs, "The second registration succeeded.")
	case httpStatus(err) == http.StatusConflict || httpStatus(err) == http.StatusBadRequest:
		t.note(secondMember, Differs, "The request itself was refused: %v", err)
	default:
		return fmt.Errorf("register the cluster again: %w", err)
	}
	return nil
}
