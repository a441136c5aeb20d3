package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/examples/serve"
	"github.com/clgo-dev/clgo/internal/check"
)

func healthy() error { return nil }

// start runs a service of the model "owner/fake" for the length of the test.
func start(t *testing.T, m model, limits serve.Limits) http.Handler {
	s := newServer(m, "owner/fake", limits, healthy)
	go s.Run(t.Context())
	return s.routes()
}

var roomy = newLimits(time.Hour, 100, time.Microsecond)

func ask(routes http.Handler, method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	routes.ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w
}

func post(routes http.Handler, body string) *httptest.ResponseRecorder {
	return ask(routes, "POST", "/v1/embeddings", body)
}

// inputOf is a request for many copies of a text.
func inputOf(copies int, text string) string {
	return `{"input": [` + strings.Repeat(`"`+text+`", `, copies-1) + `"` + text + `"]}`
}

// checkError checks that a response has OpenAI's form, and looks for words in its status, type, param,
// code and message.
func checkError(t *testing.T, w *httptest.ResponseRecorder, words string) {
	t.Helper()
	var body map[string]map[string]any
	check.OK(t, json.Unmarshal(w.Body.Bytes(), &body))
	check.Equal(t, w.Header().Get("Content-Type"), "application/json")
	e := body["error"]
	check.Equal(t, len(e), 4)
	check.Fails(t, fmt.Errorf("%d %v %v %v: %v", w.Code, e["type"], e["param"], e["code"], e["message"]), nil, words)
}

func TestAnAnswerHasOpenAIsFormAndTheRequestsOrder(t *testing.T) {
	w := post(start(t, new(fakeModel), roomy), `{"input": ["abcdefghij", "z", "bc"]}`)
	check.Equal(t, w.Header().Get("Content-Type"), "application/json")
	check.Equal(t, w.Body.String(), `{"object":"list","data":[`+
		`{"object":"embedding","index":0,"embedding":[97,104,8]},`+
		`{"object":"embedding","index":1,"embedding":[122,122,1]},`+
		`{"object":"embedding","index":2,"embedding":[98,99,2]}],`+
		`"model":"owner/fake","usage":{"prompt_tokens":11,"total_tokens":11}}`)
}

func TestEveryWayToAskForOneVector(t *testing.T) {
	routes := start(t, new(fakeModel), roomy)
	for body, want := range map[string]string{
		`{"input": "@@"}`: `[64,64,2]`,
		`{"input": ["\u0040@"], "model": "fake", "user": "me"}`:                                     `[64,64,2]`,
		`{"input": "@@", "model": "owner/fake", "dimensions": 3, "encoding_format": "float"}`:       `[64,64,2]`,
		`{"input": "@@", "model": null, "dimensions": null, "encoding_format": null, "user": null}`: `[64,64,2]`,
		`{"input": "\ud83d\ude00"}` + "\r\n":                                                        `[240,128,4]`,
		`{"input": "@@", "encoding_format": "base64"}`:                                              `"AACAQgAAgEIAAABA"`,
	} {
		check.Fails(t, errors.New(post(routes, body).Body.String()), nil, `"embedding":`+want+`}]`)
	}
}

func TestABadBodyIsRefusedWithItsCause(t *testing.T) {
	m := new(fakeModel)
	routes := start(t, m, newLimits(time.Hour, 1, time.Microsecond)) // so a place that is not given back shows
	for _, c := range [][2]string{
		{``, "<nil> <nil>: the body is not valid JSON"},
		{`{"input": ["a", `, "<nil> <nil>: the body is not valid JSON"},
		{`{"input": "a"} and more`, "<nil> <nil>: the body is not valid JSON at byte 15"},
		{`{"input": "a"}{"input": "b"}`, "<nil> <nil>: the body is not valid JSON at byte 14"},
		{`{"input": "a", "input": "b"}`, "<nil> <nil>: the body is not valid JSON at byte 15: duplicate"},
		{"{\"input\": \"caf\xe9\"}", "<nil> <nil>: the body is not valid JSON at byte 14: invalid UTF-8"},
		{`{"input": ["a\ud83d and more"]}`, "<nil> <nil>: the body is not valid JSON at byte 13: invalid surrogate"},
		{`["a"]`, "<nil> <nil>: the body must be a JSON object"},
		{`{}`, "input <nil>: input is missing"},
		{`{"input": null}`, "input <nil>: input is missing"},
		{`{"input": []}`, "input <nil>: input is missing or empty"},
		{`{"input": ""}`, "input <nil>: input[0] is an empty string"},
		{`{"input": ["a", ""]}`, "input <nil>: input[1] is an empty string"},
		{`{"input": ["a", null]}`, "input <nil>: input[1] must be a string"},
		{`{"input": ["a", 5]}`, "input <nil>: input[1] must be a string"},
		{`{"input": [["a"]]}`, "input <nil>: input[0] must be a string"},
		{`{"input": {"text": "a"}}`, "input <nil>: input must be a string, or an array"},
		{`{"input": [1, 2]}`, "input <nil>: input has token ids"},
		{`{"input": [[1, 2], [3]]}`, "input <nil>: input has token ids"},
		{`{"input": ["a", "#"]}`, "input <nil>: input[1]: "},
		{inputOf(2049, "a"), "input <nil>: input has more than 2048 texts"},
		{`{"inputs": "a"}`, `inputs <nil>: "inputs" is not a parameter`},
		{`{"input": "a", "encoding_format": "int8"}`, `encoding_format <nil>: encoding_format is "int8"`},
		{`{"input": "a", "dimensions": 2}`, "dimensions <nil>: dimensions is 2, and this model gives only 3"},
		{`{"input": "a", "dimensions": 0}`, "dimensions <nil>: dimensions is 0"},
		{`{"input": "a", "dimensions": "3"}`, "dimensions <nil>: dimensions must be an integer"},
		{`{"input": "a", "model": 1}`, "model <nil>: model must be a string"},
	} {
		checkError(t, post(routes, c[0]), "400 invalid_request_error "+c[1])
	}
	check.Equal(t, len(m.batchesSoFar()), 0)
	check.Equal(t, post(routes, inputOf(2048, "a")).Code, http.StatusOK)
}

func TestAnotherModelsNameIsRefusedOnlyIfAsked(t *testing.T) {
	const other = `{"input": "a", "model": "text-embedding-3-small"}`
	answer := post(start(t, new(fakeModel), roomy), other)
	check.Equal(t, answer.Code, http.StatusOK)
	check.Equal(t, strings.Contains(answer.Body.String(), `"model":"owner/fake"`), true)

	s := newServer(new(fakeModel), "owner/fake", roomy, healthy)
	s.checksName = true
	go s.Run(t.Context())
	check.Equal(t, post(s.routes(), `{"input": "a", "model": "fake"}`).Code, http.StatusOK)
	checkError(t, post(s.routes(), other),
		`404 invalid_request_error model model_not_found: the model "text-embedding-3-small" is not served here; ask for "owner/fake"`)
}

func TestOtherErrorsHaveOpenAIsFormToo(t *testing.T) {
	routes := start(t, new(fakeModel), roomy)
	checkError(t, post(routes, strings.Repeat(" ", maxBodyBytes+1)), "413 invalid_request_error <nil> <nil>: the request exceeds 8388608 bytes")
	checkError(t, ask(routes, "POST", "/embeddings%ff", "{}"), "404 invalid_request_error <nil> <nil>: there is no /embeddings")
	checkError(t, ask(routes, "POST", "/healthz", ""), "405 invalid_request_error")
	w := ask(routes, "GET", "/v1/embeddings", "")
	checkError(t, w, "405 invalid_request_error <nil> <nil>: /v1/embeddings takes only POST")
	check.Equal(t, w.Header().Get("Allow"), "POST")
	for _, format := range []string{"float", "base64"} {
		w := post(routes, `{"input": ["abc", "!"], "encoding_format": "`+format+`"}`)
		checkError(t, w, "500 server_error <nil> <nil>: input[1]: the model gave a vector that is not finite")
	}
}

func TestHealthAndMetrics(t *testing.T) {
	routes := start(t, new(fakeModel), roomy)
	post(routes, `{"input": "a"}`)
	check.Equal(t, ask(routes, "GET", "/healthz", "").Body.String(), "ok\n")
	check.Fails(t, errors.New(ask(routes, "GET", "/metrics", "").Body.String()), nil,
		`embed_request_seconds_count{code="200"}`, "embed_batch_tokens_sum", "embed_token_limit", "clgo_memory_bytes")
	lost := newServer(new(fakeModel), "fake", roomy, func() error { return errors.New("the device is lost") })
	checkError(t, ask(lost.routes(), "GET", "/healthz", ""), "503 server_error <nil> <nil>: the device is lost")
}
