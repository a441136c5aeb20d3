package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"

	"github.com/clgo-dev/clgo/examples/serve"
)

// A request is the body of POST /v1/embeddings. A null is the same as leaving a parameter out.
type request struct {
	Input          inputs `json:"input"`
	Model          string `json:"model"`
	EncodingFormat string `json:"encoding_format"`
	Dimensions     *int   `json:"dimensions"`
	User           string `json:"user"` // it has no effect
}

// parse checks all that does not depend on the model. It uses version 2 of package json, which rejects
// invalid UTF-8, lone surrogates, repeated names and trailing text.
func parse(body []byte) (request, error) {
	var r request
	if err := json.Unmarshal(body, &r, json.RejectUnknownMembers(true)); err != nil {
		return request{}, explainJSON(err)
	}
	if len(r.Input) == 0 {
		return request{}, badParam("input", "input is missing or empty; send a string, or an array of strings")
	}
	if f := r.EncodingFormat; f != "" && f != "float" && f != "base64" {
		return request{}, badParam("encoding_format", "encoding_format is %.40q, and must be float or base64", f)
	}
	return r, nil
}

// explainJSON words an error of package json for a client, who knows nothing of Go's types.
func explainJSON(err error) error {
	if mistake, ok := errors.AsType[serve.ClientError](err); ok {
		return mistake
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return serve.BadRequest(fmt.Errorf("the body is not valid JSON at byte %d: %w", syntax.ByteOffset, syntax.Err))
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok || semantic.JSONPointer == "" {
		return serve.BadRequest(errors.New(`the body must be a JSON object, such as {"input": "a text"}`))
	}
	param := fmt.Sprintf("%.40s", semantic.JSONPointer.LastToken())
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return badParam(param, "%q is not a parameter; they are input, model, encoding_format, dimensions and user", param)
	case semantic.GoType == reflect.TypeFor[int]():
		return badParam(param, "%s must be an integer", param)
	default:
		return badParam(param, "%s must be a string", param)
	}
}

// inputs are a request's texts. Their JSON is a string, or an array of strings.
type inputs []string

// UnmarshalJSONFrom stops at the first mistake, so a long array is refused without being read.
func (in *inputs) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	first, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	switch first.Kind() {
	case jsontext.KindNull:
		return nil
	case jsontext.KindString:
		return in.add(first.String())
	case jsontext.KindBeginArray:
		return in.readArray(decoder)
	default:
		return badParam("input", "input must be a string, or an array of strings")
	}
}

func (in *inputs) readArray(decoder *jsontext.Decoder) error {
	for {
		element, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		switch kind := element.Kind(); {
		case kind == jsontext.KindEndArray:
			return nil
		case kind == jsontext.KindString:
			err = in.add(element.String())
		case len(*in) == 0 && startsTokenIDs(kind, decoder):
			err = errTokenIDs
		default:
			err = badParam("input", "input[%d] must be a string", len(*in))
		}
		if err != nil {
			return err
		}
	}
}

func (in *inputs) add(text string) error {
	if text == "" {
		return badParam("input", "input[%d] is an empty string", len(*in))
	}
	if len(*in) == maxInputs {
		return badParam("input", "input has more than %d texts; send them in several requests", maxInputs)
	}
	*in = append(*in, text)
	return nil
}

// Clients make token ids with OpenAI's tokenizer. Many of them are in this model's vocabulary too, but
// as other words, so no check could tell that the vectors would be wrong.
var errTokenIDs = badParam("input", "input has token ids, which mean other words to this model than to OpenAI's; "+
	"send the text instead (in LangChain, set check_embedding_ctx_length=False)")

// startsTokenIDs reports whether the element that was just begun is a number, or an array of them.
func startsTokenIDs(kind jsontext.Kind, decoder *jsontext.Decoder) bool {
	if kind == jsontext.KindBeginArray {
		kind = decoder.PeekKind()
	}
	return kind == jsontext.KindNumber
}
