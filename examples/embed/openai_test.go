//go:build reference

package main

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// The reference client is OpenAI's own. EMBED_PYTHON names a Python that has it.
func TestTheReferenceClientGetsAnswersFromTheRealModel(t *testing.T) {
	python := os.Getenv("EMBED_PYTHON")
	if python == "" {
		t.Fatal("EMBED_PYTHON is not set; run make test-embed")
	}
	const name = "sentence-transformers/all-MiniLM-L6-v2"
	child, address := startService(t, "-model", name, "-name", name)
	client := exec.CommandContext(t.Context(), python, "testdata/openai_client.py", "http://"+address+"/v1")
	printed, err := client.CombinedOutput()
	t.Logf("%s", printed)
	check.OK(t, err)
	check.OK(t, child.Process.Signal(syscall.SIGTERM))
	check.OK(t, child.Wait())
}
