package main

import (
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"math"
	"net/http"
	"strconv"
)

type response struct {
	Object string      `json:"object"`
	Data   []embedding `json:"data"`
	Model  string      `json:"model"`
	Usage  usage       `json:"usage"`
}

type embedding struct {
	Object    string `json:"object"`
	Index     int    `json:"index"`
	Embedding any    `json:"embedding"` // a []float32, or a []byte, which JSON has in base64
}

type usage struct {
	PromptTokens int `json:"prompt_tokens"`
	TotalTokens  int `json:"total_tokens"`
}

// newResponse fails if a vector is nil, which stands for one that is not finite.
func newResponse(model string, vectors [][]float32, tokens int, format string) (*response, error) {
	data := make([]embedding, len(vectors))
	for i, vector := range vectors {
		if vector == nil {
			return nil, fmt.Errorf("input[%d]: %w", i, errNotFinite)
		}
		data[i] = embedding{Object: "embedding", Index: i}
		if format == "base64" {
			data[i].Embedding = littleEndian(vector)
		} else {
			data[i].Embedding = vector
		}
	}
	return &response{Object: "list", Data: data, Model: model, Usage: usage{tokens, tokens}}, nil
}

func (r *response) send(w http.ResponseWriter) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the client may have gone
	return nil
}

// littleEndian is a vector's bytes, as both OpenAI's base64 and a .npy file have them.
func littleEndian(vector []float32) []byte {
	data := make([]byte, 4*len(vector))
	for i, x := range vector {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(x))
	}
	return data
}
