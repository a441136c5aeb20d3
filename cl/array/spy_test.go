//go:build spy

package array_test

// With the tag spy, the tests run through the test driver.
import _ "github.com/clgo-dev/clgo/tests/driver/spy"
