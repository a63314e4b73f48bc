package feature

// Retirement is Google's notice that a feature is going away.
type Retirement struct {
	// SupportEnds is the last day of support, such as 2027-12-31.
	SupportEnds string
	// FirstGKEWithout is the first minor version of GKE that cannot run the feature. A cluster that has
	// the feature cannot be upgraded to it.
	FirstGKEWithout string
}

var retirements = map[Name]Retirement{
	PolicyController: {SupportEnds: "2027-12-31", FirstGKEWithout: "1.39"},
}

// Retirement returns Google's notice for the feature, if there is one.
func (d *Definition) Retirement() (_ Retirement, isRetiring bool) {
	retirement, isRetiring := retirements[d.Name]
	return retirement, isRetiring
}

// RetirementNotice says what the feature's retirement means for a cluster, as a sentence without its
// full stop. It is empty for a feature that is not going away.
func (d *Definition) RetirementNotice() string {
	retirement, isRetiring := d.Retirement()
	if !isRetiring {
		return ""
	}
	return "Google has deprecated " + d.Title + ": support ends on " + retirement.SupportEnds +
		", and a cluster that has it cannot be upgraded to GKE " + retirement.FirstGKEWithout
}
