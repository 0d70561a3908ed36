package api

import (
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParametersAreThoseOfTheManual(t *testing.T) {
	manual, err := openapi3.NewLoader().LoadFromFile("../../../docs/openapi.yaml")
	require.NoError(t, err)
	for _, route := range Routes {
		var documented []string
		path := manual.Paths.Value(route.Path)
		for _, parameter := range slices.Concat(path.Parameters, path.GetOperation(route.Method).Parameters) {
			if parameter.Value.In == openapi3.ParameterInQuery {
				documented = append(documented, parameter.Value.Name)
			}
		}
		assert.ElementsMatch(t, documented, strings.Fields(route.Takes), "%s %s", route.Method, route.Path)
	}
}
