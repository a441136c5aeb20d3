// Bench times a model, from token ids on the host to vectors on the host, on the device that cl.Open
// picks. Its peers are PyTorch on a GPU, and ONNX Runtime on a CPU.
//
//	bench [-model NAME_OR_FOLDER] [-float16] [-shapes 1x32,32x128] [-check]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/encoder"
	"github.com/clgo-dev/clgo/examples/embed/internal/awkward"
)

var (
	modelName  = flag.String("model", "sentence-transformers/all-MiniLM-L6-v2", "a name or a folder; the peers normalise the mean of its tokens")
	useFloat16 = flag.Bool("float16", false, "compute in float16, as PyTorch then does too")
	shapes     = flag.String("shapes", "1x32,32x128,256x128", "the batches to time, as texts x tokens")
	duration   = flag.Duration("time", 2*time.Second, "how long to time each batch, in each library")
	python     = flag.String("python", "python3", "a Python with PyTorch and transformers for a GPU, or ONNX Runtime for a CPU; empty for no peer")
	onnx       = flag.String("onnx", "Xenova/all-MiniLM-L6-v2", "the same model for ONNX Runtime: a file, or a name on Hugging Face")
	checkTexts = flag.Bool("check", false, "also compare the vectors of awkward texts with those of sentence-transformers")
)

// After a model has been loaded, NVIDIA's driver takes some 4 µs more for each launch, for about a second.
const settling = 2 * time.Second

var ctx = context.Background()

func main() {
	log.SetFlags(0)
	flag.Parse()
	q := must(cl.Open())
	engine := must(array.NewEngine(q.Context()))
	opts, kind := []encoder.Option{encoder.WithProgress(os.Stderr)}, "float32"
	if *useFloat16 {
		opts, kind = append(opts, encoder.WithFloat16()), "float16"
	}
	model := must(encoder.Load(ctx, engine, *modelName, opts...))
	time.Sleep(settling)

	fmt.Printf("\n%s in %s on %s, driver %s\n\n", *modelName, kind, q.Device().Name(), q.Device().DriverVersion())
	fmt.Println("| Texts × tokens | clgo | Launches | Peer | Peer's | Speed ratio | Least cosine | Largest difference |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for shape := range strings.SplitSeq(*shapes, ",") {
		texts := randomTexts(model, shape)
		before := engine.Stats().Launches
		vectors := must(model.EmbedTokens(ctx, texts))
		launches := engine.Stats().Launches - before
		seconds := medianSeconds(func() { must(model.EmbedTokens(ctx, texts)) })
		ours := fmt.Sprintf("| %d × %d | %.4g ms | %d |", len(texts), len(texts[0]), seconds*1e3, launches)
		if *python == "" {
			fmt.Println(ours, "| | | | |")
			continue
		}
		for _, peer := range timePeers(q.Device(), kind, texts) {
			cosine, difference := agreement(vectors, peer.Vectors)
			fmt.Printf("%s %s | %.4g ms | %.2f× | %.6f | %.1e |\n",
				ours, peer.Name, peer.Seconds*1e3, peer.Seconds/seconds, cosine, difference)
		}
	}
	if *checkTexts {
		checkAwkwardTexts(model)
	}
}

// randomTexts makes a batch of a shape such as 32x128, from the tokens of the awkward texts.
func randomTexts(model *encoder.Model, shape string) [][]int32 {
	var count, length int
	if _, err := fmt.Sscanf(shape, "%dx%d", &count, &length); err != nil || count < 1 || length < 1 {
		log.Fatalf("%q is not a shape such as 32x128", shape)
	}
	var tokens []int32
	for _, text := range awkward.Texts {
		tokens = append(tokens, must(model.Tokenize(text))...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([][]int32, count)
	for i := range texts {
		for range length {
			texts[i] = append(texts[i], tokens[random.IntN(len(tokens))])
		}
	}
	return texts
}

// medianSeconds calls work at least three times, and for the time of the flag. model_peers.py does the same.
func medianSeconds(work func()) float64 {
	var samples []float64
	for end := time.Now().Add(*duration); len(samples) < 3 || time.Now().Before(end); {
		start := time.Now()
		work()
		samples = append(samples, time.Since(start).Seconds())
	}
	slices.Sort(samples)
	return samples[len(samples)/2]
}

func checkAwkwardTexts(model *encoder.Model) {
	cosine, difference := agreement(must(model.Embed(ctx, awkward.Texts)), referenceVectors(awkward.Texts))
	fmt.Printf("\n%d awkward texts beside sentence-transformers in float32: least cosine %.7f, largest difference %.1e\n",
		len(awkward.Texts), cosine, difference)
	if right := cosine >= 0.9999 && (*useFloat16 || difference <= 1e-4); !right {
		log.Fatal("the cosine must be at least 0.9999, and the difference in float32 at most 1e-4")
	}
}

// agreement compares each vector with its counterpart.
func agreement(ours, theirs [][]float32) (leastCosine, largestDifference float64) {
	leastCosine = 1
	for i := range ours {
		var xy, xx, yy float64
		for j := range ours[i] {
			x, y := float64(ours[i][j]), float64(theirs[i][j])
			xy, xx, yy = xy+x*y, xx+x*x, yy+y*y
			largestDifference = max(largestDifference, math.Abs(x-y))
		}
		leastCosine = min(leastCosine, xy/math.Sqrt(xx*yy))
	}
	return leastCosine, largestDifference
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
