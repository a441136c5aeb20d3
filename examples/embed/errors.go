package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"

	"github.com/clgo-dev/clgo/examples/serve"
)

// A paramError is a mistake in one of a request's parameters.
type paramError struct {
	param   string
	code    string // OpenAI's name for the mistake, if clients know one
	message string
}

func (e paramError) Error() string { return e.message }

// badParam returns an error with the status 400.
func badParam(param, format string, args ...any) error {
	return serve.BadRequest(paramError{param: param, message: fmt.Sprintf(format, args...)})
}

// An errorDetail is OpenAI's form of an error. Param and Code are null if they do not apply.
type errorDetail struct {
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    *string `json:"code"`
}

func formatError(status int, err error) (contentType string, body []byte) {
	detail := errorDetail{Message: err.Error(), Type: "invalid_request_error"}
	if status >= http.StatusInternalServerError {
		detail.Type = "server_error"
	}
	if mistake, ok := errors.AsType[paramError](err); ok {
		detail.Param = &mistake.param
		if mistake.code != "" {
			detail.Code = &mistake.code
		}
	}
	// This cannot fail, since it has only strings, and any bytes in them that are not UTF-8 are replaced.
	body, _ = json.Marshal(map[string]errorDetail{"error": detail}, jsontext.AllowInvalidUTF8(true))
	return "application/json", append(body, '\n')
}
