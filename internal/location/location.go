// Package location knows how Google Cloud names its zones and regions. It imports nothing of ours.
package location

import "strings"

// Region returns the region that a zone lies in. It returns any other location as it is.
//
// A zone's name is its region's, which has one hyphen and ends in a digit, and then one more part.
// That part is a letter for a standard zone, and is longer for an AI zone such as us-central1-ai1a.
func Region(location string) string {
	if strings.Count(location, "-") != 2 {
		return location
	}
	region := location[:strings.LastIndexByte(location, '-')]
	if last := region[len(region)-1]; last < '0' || last > '9' {
		return location
	}
	return region
}
