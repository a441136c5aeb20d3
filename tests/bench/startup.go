package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

func init() { suites["startup"] = benchStartup }

// These tell a child process where its caches are, and whether to use Warm.
const startupFolder, startupWarms = "CLGO_BENCH_STARTUP", "CLGO_BENCH_WARM"

// benchStartup times a new process from NewEngine to the end of a model's first pass.
func benchStartup(d *cl.Device) {
	if dir := os.Getenv(startupFolder); dir != "" {
		firstPass(d, dir, os.Getenv(startupWarms) == "true")
		return
	}
	root := must(os.MkdirTemp("", "clgo-startup"))
	defer os.RemoveAll(root)
	start := func(dir string, warms bool) (seconds float64, programs int) {
		var report bytes.Buffer
		child := exec.Command(os.Args[0], "startup")
		child.Env = append(os.Environ(), startupFolder+"="+dir+"/clgo", fmt.Sprint(startupWarms, "=", warms),
			"CUDA_CACHE_PATH="+dir+"/cuda", "POCL_CACHE_DIR="+dir+"/pocl")
		child.Stderr = &report
		check(child.Run())
		must(fmt.Fscan(&report, &seconds, &programs))
		return seconds, programs
	}
	plain, _ := start(root+"/plain", false)
	cold, programs := start(root+"/warm", true)
	restart, _ := start(root+"/warm", true)
	work := fmt.Sprintf("First pass of a BERT model (%d programs)", programs)
	report(work+", by Warm, with empty caches", cold, "in a plain scope", plain, asTime)
	report(work+", after a restart", restart, "empty caches", cold, asTime)
}

func firstPass(d *cl.Device, cache string, warms bool) {
	q := must(d.Open(cl.WithCache(cache, 1<<30)))
	start := time.Now()
	engine := must(array.NewEngine(q.Context()))
	if warms {
		check(engine.Warm(ctx, bert))
	} else {
		s := must(engine.Begin(ctx))
		bert(s)
		check(s.Wait())
	}
	must(fmt.Fprintln(os.Stderr, time.Since(start).Seconds(), engine.Stats().Programs))
}

var (
	addThree   = array.Define[float32]("x, y, z", "x + y + z")
	normalised = array.Define[float32]("x, mean, variance, gain, bias", "(x - mean) * rsqrt(variance + 1e-12) * gain + bias")
	masked     = array.Define[float32]("score, scale, keep", "keep != 0 ? score * scale : -1e9")
	lessTop    = array.Define[float32]("x, top", "exp(x - top)")
	gelu       = array.Define[float32]("x, bias", "0.5 * (x + bias) * (1 + erf((x + bias) * M_SQRT1_2_F))")
	product    = array.Define[float32]("x, y", "x * y")
	unitLength = array.Define[float32]("x, squares", "x * rsqrt(squares)")
)

// bert has the shapes and the operations of all-MiniLM-L6-v2, for 32 tokens. Its weights are zeros.
func bert(s *array.Scope) {
	const tokens, width, heads, inner, layers = 32, 384, 12, 1536, 6
	zeros := func(shape ...int) matrix {
		n := 1
		for _, size := range shape {
			n *= size
		}
		return array.From(s, make([]float32, n), shape...)
	}
	row, keep := zeros(width), zeros(1, tokens)
	square, up, down := zeros(width, width), zeros(inner, width), zeros(width, inner)
	norm := func(x matrix) matrix {
		return normalised.Map(s, x, array.Mean(s, x, array.KeepAxis()), array.Variance(s, x, array.KeepAxis()), row, row)
	}
	inHeads := func(x matrix) matrix {
		return array.Add(s, array.MatMul(s, x, square.T()), row).Reshape(1, tokens, heads, -1).Permute(0, 2, 1, 3)
	}

	x := norm(addThree.Map(s, array.Gather(s, square, array.From(s, make([]int32, tokens))), zeros(tokens, width), row))
	for range layers {
		scores := masked.Map(s, array.MatMul(s, inHeads(x), inHeads(x).T()), 0.177, keep)
		weights := lessTop.Map(s, scores, array.Reduce(s, array.OpMax, scores, array.KeepAxis()))
		weights = array.Div(s, weights, array.Reduce(s, array.OpSum, weights, array.KeepAxis()))
		mixed := array.Copy(s, array.MatMul(s, weights, inHeads(x)).Permute(0, 2, 1, 3)).Reshape(tokens, width)
		x = norm(addThree.Map(s, array.MatMul(s, mixed, square.T()), row, x))
		hidden := gelu.Map(s, array.MatMul(s, x, up.T()), zeros(inner))
		x = norm(addThree.Map(s, array.MatMul(s, hidden, down.T()), row, x))
	}
	pooled := product.Reduce(s, array.OpSum, x, keep.T(), array.Axis(0))
	unitLength.Map(s, pooled, product.Reduce(s, array.OpSum, pooled, pooled))
}
