package enroll

import (
	"testing"

	"github.com/fleet-enroller/enroller/internal/feature"
)

func TestWhoseAContainerdValueIs(t *testing.T) {
	const domains feature.Path = "privateRegistryAccessConfig.certificateAuthorityDomainConfig"
	with := func(domain string) feature.Fields { return feature.Fields{domains: `["` + domain + `"]`} }
	var none *containerdLedger
	for _, row := range []struct {
		name   string
		ledger *containerdLedger
		live   feature.Fields
		theirs []feature.Path
	}{
		{name: "an unset field is nobody's", ledger: &containerdLedger{}, live: feature.Fields{"writableCgroups.enabled": "true"}},
		{name: "one that we never wrote", ledger: &containerdLedger{}, live: with("team"), theirs: []feature.Path{domains}},
		{name: "our latest write", ledger: none.with(with("corp")), live: with("corp")},
		{name: "the write before one that did not land", ledger: none.with(with("corp")).with(with("next")), live: with("corp")},
		{name: "ours, changed by someone since", ledger: none.with(with("corp")), live: with("team"), theirs: []feature.Path{domains}},
	} {
		t.Run(row.name, func(t *testing.T) {
			checkEqual(t, "theirs", row.ledger.theirs(row.live, []feature.Path{domains}), row.theirs)
		})
	}
}
