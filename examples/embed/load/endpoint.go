package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"time"

	"github.com/clgo-dev/clgo/examples/serve/traffic"
)

// An endpoint is where to ask for a vector, and in which format.
type endpoint struct {
	url    string
	format string
}

func (e endpoint) request(sentence string) []byte {
	body, _ := json.Marshal(map[string]string{"input": sentence, "encoding_format": e.format}) // the sentences are UTF-8
	return body
}

func (e endpoint) embedAlone(sentence string) ([]float32, error) {
	client := http.Client{Timeout: time.Minute}
	response, err := client.Post(e.url, "application/json", bytes.NewReader(e.request(sentence)))
	if err != nil {
		return nil, err
	}
	body, err := traffic.ReadBody(response)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", response.Status, body)
	}
	return e.readAnswer(body)
}

// readAnswer checks that a body has OpenAI's form, and returns its one vector.
func (e endpoint) readAnswer(body []byte) ([]float32, error) {
	if e.format == "float" {
		return readEmbedding[float32](body)
	}
	data, err := readEmbedding[byte](body)
	if err != nil {
		return nil, err
	}
	if len(data)%4 != 0 {
		return nil, fmt.Errorf("a vector has %d bytes, which is not a whole number of floats", len(data))
	}
	vector := make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, vector)
	return vector, err
}

// readEmbedding reads an array as floats, or base64 as bytes.
func readEmbedding[T float32 | byte](body []byte) ([]T, error) {
	var answer struct {
		Object string `json:"object"`
		Model  string `json:"model"`
		Data   []struct {
			Object    string `json:"object"`
			Index     int    `json:"index"`
			Embedding []T    `json:"embedding"`
		} `json:"data"`
		Usage struct {
			Prompt int `json:"prompt_tokens"`
			Total  int `json:"total_tokens"`
		} `json:"usage"`
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, fmt.Errorf("the answer %.200q is malformed: %w", body, err)
	}
	if answer.Object != "list" || answer.Model == "" || len(answer.Data) != 1 {
		return nil, fmt.Errorf("the answer %.200q is not a model's list of one item", body)
	}
	item := answer.Data[0]
	if item.Object != "embedding" || item.Index != 0 || len(item.Embedding) == 0 {
		return nil, fmt.Errorf("the answer %.200q has no embedding at index 0", body)
	}
	if answer.Usage.Prompt < 1 || answer.Usage.Total != answer.Usage.Prompt {
		return nil, fmt.Errorf("an answer's usage is %+v", answer.Usage)
	}
	return item.Embedding, nil
}
