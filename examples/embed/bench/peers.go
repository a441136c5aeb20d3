package main

import (
	_ "embed"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"sync"

	"github.com/clgo-dev/clgo/cl"
)

//go:embed model_peers.py
var peersSource string

// A timing is a peer's median time for a batch, and its result.
type timing struct {
	Name    string
	Seconds float64
	Vectors [][]float32
}

func timePeers(device *cl.Device, kind string, texts [][]int32) []timing {
	if device.Type()&cl.DeviceTypeGPU != 0 {
		return ask[[]timing]("time_pytorch", *modelName, kind, texts, duration.Seconds())
	}
	return ask[[]timing]("time_onnx_runtime", *onnx, device.MaxComputeUnits(), texts, duration.Seconds())
}

func referenceVectors(texts []string) [][]float32 {
	return ask[[][]float32]("reference_vectors", *modelName, texts)
}

// startPython runs model_peers.py, and returns the ends of its input and output.
var startPython = sync.OnceValues(func() (*json.Encoder, *json.Decoder) {
	command := exec.Command(*python, "-W", "ignore", "-c", peersSource)
	command.Stderr = os.Stderr
	requests, answers := must(command.StdinPipe()), must(command.StdoutPipe())
	if err := command.Start(); err != nil {
		log.Fatal(err)
	}
	return json.NewEncoder(requests), json.NewDecoder(answers)
})

// ask calls a function of model_peers.py.
func ask[T any](function string, args ...any) (result T) {
	requests, answers := startPython()
	err := requests.Encode([]any{function, args})
	if err == nil {
		err = answers.Decode(&result)
	}
	if err != nil {
		log.Fatalf("%s failed in %s: %v; see -python", function, *python, err)
	}
	return result
}
