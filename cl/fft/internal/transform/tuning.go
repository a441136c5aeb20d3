package transform

var tunedResident int
var Tunings map[int][]int // temporary

func tuned(k passKind) (tiling, bool) {
	t := Tunings[k.length]
	tunedResident = 0
	if t == nil {
		return tiling{}, false
	}
	tunedResident = t[0]
	if t[1] == 0 {
		saved := Tunings
		Tunings = nil
		best := bestTiling(k)
		Tunings, tunedResident = saved, t[0]
		return best, true
	}
	return tiling{k, t[1], t[2:]}, true
}

var Seen func(string)
var TunedMacros string
