package main

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func answerWith(embedding string) string {
	return `{"object": "list", "model": "m", "usage": {"prompt_tokens": 3, "total_tokens": 3},
		"data": [{"object": "embedding", "index": 0, "embedding": ` + embedding + `}]}`
}

// runAgainst has two clients ask a server once each. With the first probe and the check of both
// answers, that makes five requests. The server's reply depends on a request's number and sentence.
func runAgainst(t *testing.T, reply func(number int64, sentence string) string) (string, error) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request map[string]string
		if json.UnmarshalRead(r.Body, &request) == nil {
			fmt.Fprint(w, reply(requests.Add(1), request["input"]))
		}
	}))
	defer server.Close()
	var out strings.Builder
	err := run(&out, settings{url: server.URL, clients: 2, format: "float", sample: 2})
	return out.String(), err
}

func TestAConsistentServicePasses(t *testing.T) {
	out, err := runAgainst(t, func(_ int64, sentence string) string {
		return answerWith(fmt.Sprintf("[1, %d]", len(sentence)))
	})
	check.OK(t, err)
	check.Fails(t, errors.New(out), nil, "answers a second", "refusals a second", "\n0 errors", "2 answers agree")
}

func TestAVectorThatChangesUnderLoadFails(t *testing.T) {
	_, err := runAgainst(t, func(number int64, _ string) string { return answerWith(fmt.Sprintf("[1, %d]", number)) })
	check.Fails(t, err, nil, "moved by")
}

func TestMalformedAnswersAreCounted(t *testing.T) {
	out, err := runAgainst(t, func(number int64, _ string) string {
		if number == 1 {
			return answerWith("[1, 2]")
		}
		return answerWith("[1]")
	})
	check.Fails(t, err, nil, "a vector has 1 elements, and the first had 2")
	check.Fails(t, errors.New(out), nil, "\n2 errors")
}

func TestAnAnswerMustHaveTheFormatThatWasAskedFor(t *testing.T) {
	asFloats, asBase64 := endpoint{format: "float"}, endpoint{format: "base64"}
	floats, base64 := []byte(answerWith("[1, -2]")), []byte(answerWith(`"AACAPwAAAMA="`))
	check.Equal(t, check.Must(asFloats.readAnswer(floats)), []float32{1, -2})
	check.Equal(t, check.Must(asBase64.readAnswer(base64)), []float32{1, -2})
	check.Fails(t, check.Err(asFloats.readAnswer(base64)), nil, "malformed")
	check.Fails(t, check.Err(asBase64.readAnswer(floats)), nil, "malformed")
	check.Fails(t, check.Err(asFloats.readAnswer([]byte("{}"))), nil, "not a model's list")
}

func TestSentencesHaveFrom5To30Words(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shortest, longest := 100, 0
	for range 1000 {
		n := len(strings.Fields(newSentence(random)))
		shortest, longest = min(shortest, n), max(longest, n)
	}
	check.Equal(t, []int{shortest, longest}, []int{5, 30})
}
