package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A fileJob turns a text file into a .npy file, in which row i is the vector of line i.
type fileJob struct {
	input  *os.File
	lines  int // or -1 for a pipe, which can be read only once
	output *npyFile
}

// openFileJob finds all the mistakes that it can without a model. An empty output means the input's
// name with .npy. The caller must close the job.
func openFileJob(ctx context.Context, input, output string) (*fileJob, error) {
	file, err := os.Open(input)
	if err != nil {
		return nil, err
	}
	job := &fileJob{input: file, lines: -1}
	if err := job.prepare(ctx, output); err != nil {
		file.Close()
		return nil, err
	}
	return job, nil
}

func (j *fileJob) prepare(ctx context.Context, output string) error {
	input := j.input.Name()
	info, err := j.input.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder; give a text file, or name a model with -model", input)
	case info.Mode().IsRegular():
		if err := j.countLines(ctx); err != nil {
			return err
		}
	case output == "":
		return fmt.Errorf("%s is not a regular file, so name the output with -out", input)
	}
	if output == "" {
		output = strings.TrimSuffix(input, filepath.Ext(input)) + ".npy"
	}
	if existing, err := os.Stat(output); err == nil && os.SameFile(info, existing) {
		return fmt.Errorf("the output %s is the input; name another with -out", output)
	}
	j.output, err = createNPY(output)
	return err
}

// countLines reads the whole input, so that a bad line is reported before any work is done.
func (j *fileJob) countLines(ctx context.Context) (err error) {
	j.lines, err = forEachLine(j.input, func(string) error { return ctx.Err() })
	if err != nil {
		return fmt.Errorf("%s: %w", j.input.Name(), err)
	}
	_, err = j.input.Seek(0, io.SeekStart)
	return err
}

func (j *fileJob) close() {
	j.input.Close()
	j.output.discard()
}

// run writes the output, and returns the number of its rows. It holds one batch at a time.
func (j *fileJob) run(ctx context.Context, m model, progress io.Writer) (rows int, err error) {
	bar := progressbar.NewOptions(j.lines,
		progressbar.OptionSetWriter(progress),
		progressbar.OptionShowCount(),
		progressbar.OptionShowIts(),
		progressbar.OptionSetItsString("lines"),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionOnCompletion(func() { fmt.Fprintln(progress) }))
	defer func() {
		if !bar.IsFinished() {
			_ = bar.Exit()
		}
	}()
	stop := context.AfterFunc(ctx, func() { j.input.Close() }) // this ends a wait for a pipe
	defer stop()

	w := rowWriter{model: m, output: j.output, bar: bar}
	rows, err = forEachLine(j.input, func(line string) error { return w.add(ctx, line) })
	if err == nil {
		err = w.flush(ctx)
	}
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", j.input.Name(), err)
	}
	return rows, j.output.finish()
}

// A rowWriter gathers lines into batches, and writes their vectors.
type rowWriter struct {
	model  model
	output *npyFile
	bar    *progressbar.ProgressBar
	texts  [][]int32 // the lines that have no row yet
	tokens int       // in those
}

func (w *rowWriter) add(ctx context.Context, line string) error {
	ids, err := w.model.Tokenize(line)
	if err != nil {
		return fmt.Errorf("line %d: %w", w.output.rows+len(w.texts)+1, err)
	}
	w.texts = append(w.texts, ids)
	w.tokens += len(ids)
	if w.tokens < maxBatchTokens {
		return nil
	}
	return w.flush(ctx)
}

func (w *rowWriter) flush(ctx context.Context) error {
	if len(w.texts) == 0 {
		return nil
	}
	vectors, err := embedBatch(ctx, w.model, w.texts)
	if err != nil {
		return err
	}
	for _, vector := range vectors {
		if vector == nil {
			return fmt.Errorf("line %d: %w", w.output.rows+1, errNotFinite)
		}
		if err := w.output.addRow(vector); err != nil {
			return err
		}
	}
	w.texts = nil
	w.tokens = 0
	_ = w.bar.Add(len(vectors)) // a broken terminal is no reason to stop
	return nil
}
