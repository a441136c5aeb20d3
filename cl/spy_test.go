//go:build spy

package cl_test

// With the tag spy, the tests run through the test driver, which logs the entry points they reach.
import _ "github.com/clgo-dev/clgo/tests/driver/spy"
