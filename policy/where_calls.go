package policy

import (
	"fmt"
	"regexp"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// This file stops a match.where that costs too much for a cluster. CEL's limits do most of that, but
// they look at a call only when it has returned. So a call whose work can be the product of its
// arguments' sizes is priced before it is made.

const (
	// whereCostLimit is in CEL's units, about one for each step. A loop over 64 labels costs some hundreds.
	whereCostLimit = 20_000
	// whereMemoryLimit bounds any one value, in CEL's units: one for each item, or for ten bytes of text.
	whereMemoryLimit = 4_000
	// stepsForOneUnit is how many comparisons of a character count as one unit of cost.
	stepsForOneUnit = 200
	// pricedMatches names our own matches. Under CEL's name, its optimizer would put its own back.
	pricedMatches = "pricedMatches"
)

// callPrices gives the cost of a call from its arguments, the receiver first.
var callPrices = map[string]func(args []ref.Val) int{
	"replace":     replacedLength,
	"join":        separatorsLength,
	"indexOf":     searchPrice,
	"lastIndexOf": searchPrice,
}

func replacedLength(args []ref.Val) int {
	replacements := strings.Count(celText(args[0]), celText(args[1]))
	if most, limited := args[len(args)-1].(types.Int); limited && most >= 0 {
		replacements = min(replacements, int(most))
	}
	return replacements * len(celText(args[2]))
}

func separatorsLength(args []ref.Val) int {
	list, isList := args[0].(traits.Lister)
	if !isList || len(args) < 2 {
		return 0
	}
	items, _ := list.Size().(types.Int)
	return int(items) * len(celText(args[1]))
}

func searchPrice(args []ref.Val) int {
	return len(celText(args[0])) * len(celText(args[1])) / stepsForOneUnit
}

// celText is empty for a value that is not text, which the call itself then refuses.
func celText(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}

// stopIfOver ends the evaluation as CEL's own limits do. An error would not do, since || and exists pass over one.
func stopIfOver(price, limit int, function string) {
	if price > limit {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: "operation cancelled: " + function + " would exceed the cost limit"})
	}
}

// limitedProgram makes a checked expression ready to run within the limits. patterns are those that it writes out.
func limitedProgram(env *cel.Env, checked *cel.Ast, patterns []string) (cel.Program, error) {
	matcher := patternMatcher{}
	for _, pattern := range patterns {
		size, _ := patternSize(pattern, mostPatternSize)
		// A literal that does not compile is the text to match, since the checker has passed the patterns.
		if compiled, err := regexp.Compile(pattern); err == nil {
			matcher[pattern] = sizedPattern{compiled: compiled, size: size}
		}
	}
	priceCalls := func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		call, isCall := step.(interpreter.InterpretableCall)
		switch {
		case isCall && call.Function() == overloads.Matches:
			return interpreter.NewCall(call.ID(), pricedMatches, pricedMatches, call.Args(), matcher.matches), nil
		case isCall && callPrices[call.Function()] != nil:
			return pricedFirst(env, call)
		default:
			return step, nil
		}
	}
	return env.Program(checked,
		cel.EvalOptions(cel.OptOptimize),
		cel.CostLimit(whereCostLimit),
		cel.MemoryLimit(whereMemoryLimit),
		cel.CustomDecoratorV2(priceCalls),
		cel.CostTrackerOptions(
			cost.OverloadTracker(pricedMatches, matcher.charge),
			cost.OverloadTracker(overloads.ExtFormatString, chargeForResult),
		),
	)
}

// pricedFirst returns a call that is made only if its price is within the limit.
func pricedFirst(env *cel.Env, call interpreter.InterpretableCall) (interpreter.InterpretableV2, error) {
	name := call.Function()
	original, err := implementationOf(env, name)
	if err != nil {
		return nil, err
	}
	return interpreter.NewCall(call.ID(), name, call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		stopIfOver(callPrices[name](args), whereCostLimit, name)
		return original(args...)
	}), nil
}

// implementationOf returns what chooses among a function's overloads, and calls the one that fits.
func implementationOf(env *cel.Env, name string) (functions.FunctionOp, error) {
	bindings, err := env.Functions()[name].Bindings()
	if err != nil {
		return nil, err
	}
	for _, binding := range bindings {
		if binding.Operator == name && binding.Function != nil {
			return binding.Function, nil
		}
	}
	return nil, fmt.Errorf("CEL has no function %s", name)
}

// chargeForResult is for format, which CEL charges only for its template.
func chargeForResult(args []ref.Val, result ref.Val) *uint64 {
	return new(uint64(1 + len(celText(args[0]))/10 + len(celText(result))))
}

// patternMatcher is CEL's matches, priced by what a pattern compiles to instead of by its length.
// It holds the patterns that are written out.
type patternMatcher map[string]sizedPattern

type sizedPattern struct {
	compiled *regexp.Regexp
	size     int
}

func (m patternMatcher) matches(args ...ref.Val) ref.Val {
	for _, arg := range args {
		if arg.Type() != types.StringType {
			return types.MaybeNoSuchOverloadErr(arg)
		}
	}
	text, pattern := celText(args[0]), celText(args[1])
	stopIfOver(m.price(text, pattern), whereCostLimit, overloads.Matches)
	compiled := m[pattern].compiled
	if compiled == nil {
		var err error
		compiled, err = regexp.Compile(pattern)
		if err != nil {
			return types.WrapErr(err)
		}
	}
	return types.Bool(compiled.MatchString(text))
}

func (m patternMatcher) charge(args []ref.Val, _ ref.Val) *uint64 {
	return new(uint64(m.price(celText(args[0]), celText(args[1]))))
}

// price is the cost of matching, and for a computed pattern that of compiling too.
func (m patternMatcher) price(text, pattern string) int {
	matching := func(size int) int { return 1 + size*len(text)/stepsForOneUnit }
	if written, isWritten := m[pattern]; isWritten {
		return matching(written.size)
	}
	size, _ := patternSize(pattern, mostComputedPatternSize) // one that is not valid has still been parsed
	if size > mostComputedPatternSize {
		return whereCostLimit + 1
	}
	return size + matching(size)
}
