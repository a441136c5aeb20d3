package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

const (
	defaultK = 10
	maxK     = 1024
)

// A number is an element of a query. Unlike a float64, it does not take null for zero.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsInf(float64(float32(x)), 0) {
		return fmt.Errorf("the vector holds %.40s, which is not a number in float32's range", text)
	}
	*n = number(x)
	return nil
}

// parse reads {"vector": [...], "k": 10}, and returns the vector with length one.
func parse(body []byte, dim int) ([]float32, int, error) {
	request := struct {
		Vector []number
		K      int
	}{Vector: make([]number, 0, dim), K: defaultK}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return nil, 0, fmt.Errorf(`the body is not JSON like {"vector": [...], "k": 10}: %w`, err)
	}
	rest := bytes.TrimSpace(body[decoder.InputOffset():])
	switch {
	case len(rest) > 0:
		return nil, 0, fmt.Errorf("the body has trailing text after the JSON: %.40q", rest)
	case len(request.Vector) != dim:
		return nil, 0, fmt.Errorf("the vector has %d elements, and needs %d", len(request.Vector), dim)
	case request.K < 1 || request.K > maxK:
		return nil, 0, fmt.Errorf("k is %d, and must be from 1 to %d", request.K, maxK)
	}
	given := make([]float64, dim)
	for i, x := range request.Vector {
		given[i] = float64(x)
	}
	unit := make([]float32, dim)
	return unit, request.K, vectors.NormalizeInto(unit, given)
}
