package gcp

import (
	"regexp"
	"strings"
)

// wording is an error message without the names in it. People choose the names of clusters, projects,
// repositories and labels, so a word inside one says nothing about the error.
type wording struct {
	// prose is Google's own words. Each name is replaced by nameMark.
	prose string
	// quotas holds the names of the quotas that the message cites. Google chooses those.
	quotas string
}

const nameMark = "_"

var (
	quotaCited = regexp.MustCompile(`(?i)\b(?:quota|quota limit|quota metric|and limit) ['"]([^'"]*)['"]`)
	// quotedText starts and ends outside a word, so that an apostrophe opens none.
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\B'[^']*'\B`)
	// compoundName is a word that has a separator inside, as paths, addresses, fields and most ids do.
	compoundName = regexp.MustCompile(`[\w/@]*(?:\w[-._:]+\w|[/@])(?:[-._:/@?=&%]*\w)*`)
	serviceName  = regexp.MustCompile(`\b[a-z][a-z0-9-]*\.googleapis\.com\b`)
)

func wordingOf(message string) wording {
	var quotas []string
	for _, cited := range quotaCited.FindAllStringSubmatch(message, -1) {
		quotas = append(quotas, cited[1])
	}
	prose := quotedText.ReplaceAllStringFunc(message, hideName)
	prose = compoundName.ReplaceAllStringFunc(prose, hideName)
	return wording{prose: prose, quotas: strings.Join(quotas, "\n")}
}

// hideName keeps the name of an API, unless that is only part of an address or a resource's name.
func hideName(text string) string {
	if name := strings.Trim(text, `"'`); name == serviceName.FindString(name) {
		return name
	}
	return nameMark
}

// Each of these has several words, because an id of one plain word cannot be told from prose.
var (
	serviceIsOff      = regexp.MustCompile(`has not been used in project|is not enabled|requires enablement of`)
	operationInTheWay = regexp.MustCompile(`unable to queue the operation|incompatible operation|Please wait and try again once it is done`)
	fieldViolation    = regexp.MustCompile(`^Invalid\w+ for field `)
	rateInProse       = regexp.MustCompile(`(?i)\bper (minute|second)\b|\brate limit`)
	fullFleetInProse  = regexp.MustCompile(`(?i)\bmemberships? (quota|limit) (has been |is |was )?(exceeded|exhausted|reached)\b` +
		`|\b(quota|limit) (exceeded |exhausted |reached )?(of|for|on) (\d+ |fleet |global |regional )*memberships\b` +
		`|\b(exceed(s|ed)?|reached) (the |its |your )?memberships? (quota|limit)\b` +
		`|\b(too many|number of) memberships\b`)
)

var (
	rateQuota       = regexp.MustCompile(`(?i)per ?(minute|second)`)
	membershipQuota = regexp.MustCompile(`(?i)membership`)
)

func (w wording) says(phrase string) bool { return strings.Contains(w.prose, phrase) }

func (w wording) aboutRate() bool {
	return rateQuota.MatchString(w.quotas) || rateInProse.MatchString(w.prose)
}

func (w wording) fleetIsFull() bool {
	aboutMemberships := membershipQuota.MatchString(w.quotas) || fullFleetInProse.MatchString(w.prose)
	return aboutMemberships && !w.aboutRate()
}
