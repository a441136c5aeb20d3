package engine

import (
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestRewriteForHopper(t *testing.T) {
	const compiled = `.version 9.0
.target sm_90, texmode_independent
// an ordinary comment about .target sm_90 and .reqntid
.entry first()
.reqntid 384, 1, 1
{
	//hopper wgmma.fence.sync.aligned;
	ret;
}
.entry second()
.reqntid 128, 1, 1
{
	//hopper .shared .b8 reserved[200000];
}`
	const want = `.version 9.0
.target sm_90a, texmode_independent
// an ordinary comment about .target sm_90 and .reqntid
.entry first()
.minnctapersm 1
.reqntid 384, 1, 1
{
	wgmma.fence.sync.aligned;
	ret;
}
.entry second()
.minnctapersm 1
.reqntid 128, 1, 1
{
	.shared .b8 reserved[200000];
}`
	check.Equal(t, string(check.Must(rewriteForHopper([]byte(compiled), 1))), want)
}

func TestRewriteForHopperRefusesWhatItDoesNotKnow(t *testing.T) {
	const kernel = "\n.reqntid 384, 1, 1\n//hopper wgmma.fence.sync.aligned;"
	for binary, cause := range map[string]string{
		"":                                       "not PTX for sm_90",
		"\x7fELF\x02\x01":                        "not PTX for sm_90",
		".target sm_80" + kernel:                 "not PTX for sm_90",
		".target sm_90a" + kernel:                "not PTX for sm_90",
		".target sm_900" + kernel:                "not PTX for sm_90",
		".target sm_90\n.reqntid 384, 1, 1":      "dropped the comments",
		".target sm_90\n//hopper wgmma.fence...": "fixed group size",
	} {
		check.Fails(t, check.Err(rewriteForHopper([]byte(binary), 1)), nil, cause)
	}
}

func TestOnlyHopperRunsItsPrograms(t *testing.T) {
	for capability, want := range map[int]bool{0: false, 80: false, 89: false, 90: true, 100: false, 120: false} {
		check.Equal(t, Target{NVIDIA: capability, Release: 580}.IsHopper(), want)
	}
	check.Equal(t, Target{NVIDIA: 90, Release: 575}.IsHopper(), false)
}
