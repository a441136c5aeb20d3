// Clgo lists, diagnoses and tests OpenCL devices, checks kernel files, and generates typed Go for them.
//
// It exits with 0 on success, 1 if it finds a problem, and 2 if it is called wrongly.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A command defines its flags, and returns what to run once they are parsed.
type command struct {
	name, arguments, summary string
	define                   func(flags *flag.FlagSet) func(out io.Writer) error
}

var commands = []command{
	{"devices", "", "List the devices, and mark the one that cl.Open picks.", devicesCommand},
	{"doctor", "", "Check the loader, the drivers and each device, and say how to fix them.", doctorCommand},
	{"selftest", "", "Check the ready-made operations on the device against plain Go.", selftestCommand},
	{"check", " FILE.cl...", "Compile kernel files, and print file:line:column: message.", checkCommand},
	{"gen", " FILE.cl", "Write Go with one typed method for each kernel.", genCommand},
}

var (
	errUsage    = errors.New("wrong arguments")
	errReported = errors.New("the output says what is wrong")
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, out, errOut io.Writer) int {
	for _, c := range commands {
		if len(args) > 0 && args[0] == c.name {
			return c.run(args[1:], out, errOut)
		}
	}
	code, to := 2, errOut
	if len(args) == 1 && (args[0] == "-h" || args[0] == "-help" || args[0] == "--help" || args[0] == "help") {
		code, to = 0, out
	} else if len(args) > 0 {
		fmt.Fprintf(to, "clgo: there is no command %q\n", args[0])
	}
	fmt.Fprint(to, "usage: clgo COMMAND [-h] ...\n\n")
	for _, c := range commands {
		fmt.Fprintf(to, "  %-8s %s\n", c.name, c.summary)
	}
	fmt.Fprint(to, "\nCLGO_DEVICE picks the device: gpu, cpu, an index such as 1:0, or part of a name.\n")
	return code
}

func (c command) run(args []string, out, errOut io.Writer) int {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(errOut)
	flags.Usage = func() {}
	action := c.define(flags)
	usage := func(to io.Writer, code int) int {
		fmt.Fprintf(to, "usage: clgo %s [flags]%s\n\n%s\n", c.name, c.arguments, c.summary)
		flags.SetOutput(to)
		flags.PrintDefaults()
		return code
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return usage(out, 0)
	case err != nil, (c.arguments == "") != (flags.NArg() == 0):
		return usage(errOut, 2)
	case slices.ContainsFunc(flags.Args()[min(1, flags.NArg()):], func(arg string) bool { return strings.HasPrefix(arg, "-") }):
		fmt.Fprintf(errOut, "clgo %s: flags go before the files\n", c.name)
		return usage(errOut, 2)
	}
	switch err := action(out); {
	case err == nil:
		return 0
	case errors.Is(err, errUsage):
		fmt.Fprintf(errOut, "clgo %s: %v\n", c.name, err)
		return usage(errOut, 2)
	case !errors.Is(err, errReported):
		fmt.Fprintf(errOut, "clgo %s: %v\n", c.name, err)
	}
	return 1
}
