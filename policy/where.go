package policy

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"

	"github.com/fleet-enroller/enroller/internal/location"
)

const (
	// whereCostLimit is in CEL's units, about one for each step. A loop over 64 labels costs some hundreds.
	whereCostLimit = 20_000
	longestWhere   = 8 << 10
)

// condition is a compiled match.where.
type condition struct {
	program     cel.Program
	usesFolders bool
}

type clusterField struct {
	celType *types.Type
	get     func(*Subject) any
}

var (
	clusterType   = types.NewObjectType("enroller.Cluster")
	labelsField   = clusterField{types.NewMapType(types.StringType, types.StringType), func(s *Subject) any { return s.Labels }}
	versionField  = clusterField{types.StringType, func(s *Subject) any { return s.MasterVersion }}
	clusterFields = map[string]clusterField{
		"project":        {types.StringType, func(s *Subject) any { return s.Project }},
		"projectNumber":  {types.StringType, func(s *Subject) any { return s.ProjectNumber }},
		"folders":        {types.NewListType(types.StringType), func(s *Subject) any { return s.Folders }},
		"location":       {types.StringType, func(s *Subject) any { return s.Location }},
		"region":         {types.StringType, func(s *Subject) any { return location.Region(s.Location) }},
		"name":           {types.StringType, func(s *Subject) any { return s.Name }},
		"kind":           {types.StringType, func(s *Subject) any { return s.Kind }},
		"autopilot":      {types.BoolType, func(s *Subject) any { return s.Autopilot }},
		"releaseChannel": {types.StringType, func(s *Subject) any { return s.ReleaseChannel }},
		"network":        {types.StringType, func(s *Subject) any { return s.Network }},
		"labels":         labelsField, "resourceLabels": labelsField,
		"masterVersion": versionField, "currentMasterVersion": versionField,
	}
	undefinedField  = regexp.MustCompile(`^undefined field '(.*)'`)
	undeclaredName  = regexp.MustCompile(`^undeclared reference to '([^']*)'`)
	orderedVersions = regexp.MustCompile(`[mM]asterVersion\s*[<>]|[<>]=?\s*cluster\.\w*[mM]asterVersion`)
)

var whereEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.OptionalTypes(), ext.Strings(), cel.ParserExpressionSizeLimit(longestWhere),
		cel.ASTValidators(cel.ValidateRegexLiterals()),
		func(env *cel.Env) (*cel.Env, error) {
			return cel.CustomTypeProvider(clusterProvider{env.CELTypeProvider()})(env)
		},
		cel.Variable("cluster", clusterType),
	)
})

func checkWhere(r *reader, at *place, value any) any {
	text := asText(value)
	if text == "" {
		return r.fail(at, "the condition is empty: write one, such as !cluster.autopilot, or remove the field")
	}
	env, err := whereEnv()
	if err != nil {
		return r.fail(at, "CEL could not be set up: %v", err)
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		for _, problem := range issues.Errors()[:min(len(issues.Errors()), 5)] {
			r.fail(at, "the CEL does not compile at line %d, column %d: %s",
				max(1, problem.Location.Line()), max(1, problem.Location.Column()+1), adviseOnCEL(problem.Message))
		}
		return nil
	}
	if !checked.OutputType().IsExactType(cel.BoolType) {
		return r.fail(at, `the CEL gives %s, not true or false: compare it with something, as in cluster.name == "web"`, checked.OutputType())
	}
	program, err := env.Program(checked, cel.CostLimit(whereCostLimit), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return r.fail(at, "the CEL does not compile: %s; correct the expression", shorten(err.Error()))
	}
	if orderedVersions.MatchString(text) {
		r.warn(at, `< and > compare versions as text, which puts "1.9" above "1.30": for a floor, use cluster.minMasterVersion`)
	}
	// cluster.?folders names the field in a literal.
	uses := ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), func(e ast.NavigableExpr) bool {
		return e.Kind() == ast.SelectKind && e.AsSelect().FieldName() == "folders" ||
			e.Kind() == ast.LiteralKind && e.AsLiteral() == types.String("folders")
	})
	r.where = &condition{program: program, usesFolders: len(uses) > 0}
	return text
}

func adviseOnCEL(message string) string {
	message = shorten(message)
	names := map[string]string{"cluster": "cluster"}
	for name := range clusterFields {
		names[fold(name)] = "cluster." + name
	}
	for _, form := range []*regexp.Regexp{undefinedField, undeclaredName} {
		found := form.FindStringSubmatch(message)
		if found == nil {
			continue
		}
		if near := nearest(found[1], names); near != "" {
			return found[0] + "; did you mean " + near + "?"
		}
		return found[0] + "; text needs quotes, and the variable cluster has " + strings.Join(slices.Sorted(maps.Keys(clusterFields)), ", ")
	}
	return message + "; correct the expression"
}

func (c *condition) holds(s Subject) (bool, error) {
	result, _, err := c.program.Eval(&clusterValue{s})
	switch {
	case err == nil:
		return result == types.True, nil
	case strings.HasPrefix(err.Error(), "no such key"):
		return false, fmt.Errorf(`match.where failed: %w; test for a label first, as in "env" in cluster.labels && cluster.labels.env == "prod"`, err)
	}
	return false, fmt.Errorf("match.where failed: %w; correct or simplify the expression", err)
}

// clusterProvider tells CEL the fields of a cluster, and reads them without reflection.
type clusterProvider struct{ types.Provider }

func (p clusterProvider) FindStructType(name string) (*types.Type, bool) {
	if name == clusterType.TypeName() {
		return types.NewTypeTypeWithParam(clusterType), true
	}
	return p.Provider.FindStructType(name)
}

func (p clusterProvider) FindStructFieldType(name, fieldName string) (*types.FieldType, bool) {
	field, known := clusterFields[fieldName]
	if name != clusterType.TypeName() || !known {
		return p.Provider.FindStructFieldType(name, fieldName)
	}
	get := func(target any) (any, error) {
		if s, ok := target.(*Subject); ok {
			return field.get(s), nil
		}
		return nil, errors.New("not a cluster")
	}
	isSet := func(target any) bool {
		switch value, _ := get(target); v := value.(type) {
		case []string:
			return len(v) > 0
		case map[string]string:
			return len(v) > 0
		default:
			return v != nil && v != "" && v != false
		}
	}
	return &types.FieldType{Type: field.celType, GetFrom: get, IsSet: isSet}, true
}

// clusterValue is both the variable cluster and the CEL activation that holds it.
type clusterValue struct{ subject Subject }

func (c *clusterValue) ResolveName(name string) (any, bool) { return c, name == "cluster" }
func (c *clusterValue) Parent() cel.Activation              { return nil }
func (c *clusterValue) Type() ref.Type                      { return clusterType }
func (c *clusterValue) Value() any                          { return &c.subject }
func (c *clusterValue) Equal(other ref.Val) ref.Val         { return types.Bool(other == ref.Val(c)) }

func (c *clusterValue) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return clusterType
	}
	return types.NewErr("a cluster cannot be converted to %s", to.TypeName())
}

func (c *clusterValue) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("a cluster cannot be converted to %s", to)
}
