package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// This file bounds the types in a match.where before CEL's checker works them out. That has no limit
// of its own, and its time grows steeply with the size of a type.

const (
	deepestValue     = 8
	mostOpenLiterals = 4
)

// wrappingFunctions give a type that holds their argument's.
var wrappingFunctions = []string{"of", "ofNonZeroValue", "type"}

func checkTypeSizes(root ast.NavigableExpr) error {
	if valueDepth(root, map[string]int{}) > deepestValue {
		return fmt.Errorf("it nests lists, maps or optional values more than %d deep", deepestValue)
	}
	loopedOver := func(e ast.NavigableExpr) bool { return isOpenLiteral(e) && feedsVariable(e) }
	if len(ast.MatchDescendants(root, loopedOver)) > mostOpenLiterals {
		return fmt.Errorf("it loops over more than %d empty values or maps with computed keys", mostOpenLiterals)
	}
	return nil
}

// valueDepth estimates, from above, how deeply the values in e are nested. variables gives that for each loop's variable.
func valueDepth(e ast.NavigableExpr, variables map[string]int) int {
	switch e.Kind() {
	case ast.IdentKind:
		return variables[e.AsIdent()]
	case ast.ComprehensionKind:
		return loopDepth(e, variables)
	}
	depth := 0
	for _, child := range e.Children() {
		depth = max(depth, valueDepth(child, variables))
	}
	wraps := e.Kind() == ast.CallKind && slices.Contains(wrappingFunctions, strings.TrimPrefix(e.AsCall().FunctionName(), "optional."))
	if wraps || e.Kind() == ast.ListKind || e.Kind() == ast.MapKind {
		depth++
	}
	return depth
}

func loopDepth(e ast.NavigableExpr, variables map[string]int) int {
	loop := e.AsComprehension()
	depthOf := func(part ast.Expr, variables map[string]int) int {
		return valueDepth(part.(ast.NavigableExpr), variables) // the parts of a navigable expression are navigable
	}
	ranged := depthOf(loop.IterRange(), variables)
	inside := maps.Clone(variables)
	inside[loop.IterVar()] = max(ranged-1, 0)
	inside[loop.AccuVar()] = depthOf(loop.AccuInit(), variables)
	return max(ranged, inside[loop.AccuVar()], depthOf(loop.LoopStep(), inside), depthOf(loop.Result(), inside))
}

// isOpenLiteral reports whether e can make a type larger than valueDepth sees. A map with computed keys
// can double one, as in [1].map(x, {x: x}). An empty value takes its type from wherever it is used.
func isOpenLiteral(e ast.NavigableExpr) bool {
	switch e.Kind() {
	case ast.MapKind:
		isComputed := func(entry ast.EntryExpr) bool { return entry.AsMapEntry().Key().Kind() != ast.LiteralKind }
		return e.AsMap().Size() == 0 || slices.ContainsFunc(e.AsMap().Entries(), isComputed)
	case ast.ListKind:
		return e.AsList().Size() == 0 && !isScaffolding(e)
	case ast.CallKind:
		return strings.TrimPrefix(e.AsCall().FunctionName(), "optional.") == "none" && !isScaffolding(e)
	default:
		return false
	}
}

// isScaffolding reports whether an empty value is one such as CEL's macros add, whose type is settled on
// the spot: the list that map collects its results in, and optMap's unused range and its "otherwise".
func isScaffolding(e ast.NavigableExpr) bool {
	parent, hasParent := e.Parent()
	switch {
	case !hasParent:
		return false
	case parent.Kind() == ast.ComprehensionKind:
		loop := parent.AsComprehension()
		isUnusedRange := e.ID() == loop.IterRange().ID() && loop.IterVar() == "#unused"
		startsResults := e.ID() == loop.AccuInit().ID() && loop.IterVar() != "#unused"
		return isUnusedRange || startsResults
	default:
		call := parent.AsCall()
		return call.FunctionName() == operators.Conditional && e.ID() == call.Args()[2].ID()
	}
}

// feedsVariable reports whether e is part of what a loop's variable is taken from.
func feedsVariable(e ast.NavigableExpr) bool {
	parent, hasParent := e.Parent()
	if !hasParent {
		return false
	}
	if parent.Kind() == ast.ComprehensionKind {
		loop := parent.AsComprehension()
		if e.ID() == loop.IterRange().ID() || e.ID() == loop.AccuInit().ID() {
			return true
		}
	}
	return feedsVariable(parent)
}
