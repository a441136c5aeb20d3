// Package gpusources has only tests, under the build tag of its name. They write down the programs that
// GPUs would get, for the compilers of tests/systems/compile.sh.
package gpusources
