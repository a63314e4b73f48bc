package policy

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"
)

// This file refuses a match.where that would cost too much to compile, or plainly too much to run.
// where_calls.go stops one that turns out to cost too much for some cluster.

const (
	longestWhere = 8 << 10
	// deepestWhere counts brackets, and the links of a chain such as a.b().c() or a + b + c.
	deepestWhere = 100
	// worryingEstimate is far above whereCostLimit, since an estimate assumes the worst at every step.
	worryingEstimate = 100_000_000
	// unknownEstimate is passed when CEL cannot tell some size, as it cannot for an optional value.
	unknownEstimate = 1e15
	// assumedSize stands for the length of any text, list or map that comes from the cluster. GKE allows 64 labels.
	assumedSize = 64
)

// checkShape looks at an expression that is parsed, and not yet checked.
func checkShape(parsed *cel.Ast) error {
	root := ast.NavigateAST(parsed.NativeRep())
	if err := checkTypeSizes(root); err != nil {
		return err
	}
	total := 0
	for _, pattern := range literalPatterns(root) {
		size, _ := patternSize(pattern, mostPatternSize-total) // the checker reports a pattern that is not valid
		total += size
		if total > mostPatternSize {
			return errors.New("its regular expressions are too large: a count such as {1,1000} repeats all that it applies to")
		}
	}
	return nil
}

// literalPatterns returns the regular expressions that are written out in an expression.
func literalPatterns(root ast.NavigableExpr) []string {
	var patterns []string
	for _, call := range ast.MatchDescendants(root, ast.FunctionMatcher(overloads.Matches)) {
		// Both are taken from matches(text, pattern), since CEL's checker compiles the first.
		for _, arg := range call.AsCall().Args() {
			if text, isText := arg.AsLiteral().(types.String); isText {
				patterns = append(patterns, string(text))
			}
		}
	}
	return patterns
}

// checkSmallestRun refuses a condition that passes a limit even for a cluster with nothing to loop over.
func checkSmallestRun(program cel.Program) error {
	_, _, err := program.Eval(&clusterValue{})
	if stopped, wasStopped := errors.AsType[interpreter.EvalCancelledError](err); wasStopped {
		return fmt.Errorf("it was stopped even for a cluster without labels (%w)", stopped)
	}
	return nil
}

// mayRunAway asks CEL for the most that a checked expression can cost. That is no ground to refuse it:
// a few harmless calls of replace are estimated at millions.
func mayRunAway(env *cel.Env, checked *cel.Ast) bool {
	estimate, err := env.EstimateCost(checked, assumedSizes{})
	return err == nil && estimate.Max > worryingEstimate && estimate.Max < unknownEstimate
}

// assumedSizes gives CEL's estimator the sizes that it cannot work out.
type assumedSizes struct{}

func (assumedSizes) EstimateSize(cost.AstNode) *cost.SizeEstimate {
	return &cost.SizeEstimate{Max: assumedSize}
}

func (assumedSizes) EstimateCallCost(string, string, *cost.AstNode, []cost.AstNode) *cost.CallEstimate {
	return nil
}
