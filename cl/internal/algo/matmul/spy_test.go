//go:build spy

package matmul_test

// With the tag spy, the tests run through the test driver.
import _ "github.com/clgo-dev/clgo/tests/driver/spy"
