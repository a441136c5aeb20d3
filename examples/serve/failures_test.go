package serve

import (
	"log"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestOnlyTheServicesOwnFailuresAreLoggedAndOnlyOnceASecond(t *testing.T) {
	defer log.SetOutput(log.Writer())
	defer log.SetFlags(log.Flags())
	var logged strings.Builder
	log.SetOutput(&logged)
	log.SetFlags(0)
	synctest.Test(t, func(t *testing.T) {
		s := newTestService(patient, new(squarer).run)
		go s.Run(t.Context())
		ask(s, "[", decodeNumbers)
		for range 15 {
			ask(s, "[7]", decodeNumbers)
			time.Sleep(100 * ms)
		}
	})
	check.Equal(t, logged.String(), "a request failed with status 500 (1 so far): seven is unlucky\n"+
		"a request failed with status 500 (11 so far): seven is unlucky\n")
}
