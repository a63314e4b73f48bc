package policy

import (
	"errors"
	"fmt"
	"reflect"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/fleet-enroller/enroller/internal/location"
)

// This file presents a Subject to CEL as the variable cluster.

var (
	clusterType = types.NewObjectType("enroller.Cluster")
	listOfText  = types.NewListType(types.StringType)
	mapOfText   = types.NewMapType(types.StringType, types.StringType)
)

type clusterField struct {
	celType *types.Type
	get     func(*Subject) any
}

// clusterFields lists what match.where may read. The GKE API's own names work too.
var clusterFields = map[string]clusterField{
	"project":              {celType: types.StringType, get: func(s *Subject) any { return s.Project }},
	"projectNumber":        {celType: types.StringType, get: func(s *Subject) any { return s.ProjectNumber }},
	"folders":              {celType: listOfText, get: func(s *Subject) any { return s.Folders }},
	"location":             {celType: types.StringType, get: func(s *Subject) any { return s.Location }},
	"region":               {celType: types.StringType, get: func(s *Subject) any { return location.Region(s.Location) }},
	"name":                 {celType: types.StringType, get: func(s *Subject) any { return s.Name }},
	"kind":                 {celType: types.StringType, get: func(s *Subject) any { return s.Kind }},
	"autopilot":            {celType: types.BoolType, get: func(s *Subject) any { return s.Autopilot }},
	"releaseChannel":       {celType: types.StringType, get: func(s *Subject) any { return s.ReleaseChannel }},
	"network":              {celType: types.StringType, get: func(s *Subject) any { return s.Network }},
	"labels":               {celType: mapOfText, get: func(s *Subject) any { return s.Labels }},
	"resourceLabels":       {celType: mapOfText, get: func(s *Subject) any { return s.Labels }},
	"masterVersion":        {celType: types.StringType, get: func(s *Subject) any { return s.MasterVersion }},
	"currentMasterVersion": {celType: types.StringType, get: func(s *Subject) any { return s.MasterVersion }},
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
	// CEL's has(cluster.network) is true if the field is not empty.
	isSet := func(target any) bool {
		value, _ := get(target)
		switch v := value.(type) {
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
