package policy

import (
	"regexp"
	"regexp/syntax"
)

// This file measures a regular expression. CEL's own limit compiles it first, which is what costs the memory.

const (
	// mostPatternSize is for all the patterns that are written out in one expression. [a-z0-9-]{1,63} has about 130.
	mostPatternSize = 10_000
	// mostComputedPatternSize is for a pattern that is put together, and so compiled, for each cluster.
	mostComputedPatternSize = 2_500
	// wideClassSize is added for each class that may span much of Unicode. Only to parse one can take milliseconds.
	wideClassSize = 1_000
)

var wideClass = regexp.MustCompile(`\\[pP]|-(?:\\x\{|[^\x00-\x7f])`)

// patternSize estimates how many instructions a pattern compiles to. It may give up once past limit.
func patternSize(pattern string, limit int) (int, error) {
	size := wideClassSize * len(wideClass.FindAllStringIndex(pattern, -1))
	if size > limit || len(pattern) > 4*limit {
		return limit + 1, nil
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return size + len(pattern), err
	}
	return max(size+instructions(parsed), len(pattern)/4), nil
}

func instructions(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += instructions(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return size
}
