package serve

import "time"

// A pace works out how much work can end in time, from how long batches have taken. It reads no
// clock, so its choices depend only on what it is told. Work is in the units of a job's cost.
type pace struct {
	limits  Limits
	perUnit time.Duration // a full batch's time, divided by its cost
}

func newPace(limits Limits) pace { return pace{limits, limits.UnitTime} }

// workWithin is how much work can be done in some time, with a fifth of the timeout to spare for
// batches that are slower than the last ones.
func (p *pace) workWithin(left time.Duration) int {
	budget := left - p.limits.Timeout/5
	return int(budget / max(p.perUnit, 1))
}

// capacity is how much work can be done within the timeout.
func (p *pace) capacity() int { return p.workWithin(p.limits.Timeout) }

// batchSize is the cost of a full batch. Two must fit in the timeout, because a request waits for the
// running batch before its own begins.
func (p *pace) batchSize() int {
	size := min(p.capacity()/2, p.limits.BatchCost)
	if p.limits.BatchTime > 0 {
		size = min(size, int(p.limits.BatchTime/max(p.perUnit, 1)))
	}
	return max(size, 1)
}

// limit is how much work may wait behind a running batch of some cost. It counts whole batches,
// because a request is answered only when its batch ends. It is never zero, or the pace could not
// recover.
func (p *pace) limit(running int) int {
	batches := max((p.capacity()-running)/p.batchSize(), 1)
	return batches * p.batchSize()
}

// tooLate reports whether a request with this much time left would expire during its batch. One that
// has hardly waited is always tried, again so that the pace can recover.
func (p *pace) tooLate(left time.Duration) bool {
	batchTime := p.perUnit * time.Duration(p.batchSize())
	return left < min(batchTime, p.limits.Timeout/2)
}

// observe learns from a batch. A small batch gives only bounds: a full one would have taken no less
// time in all, and no more for each unit. So lone requests, which are the dearest, do not make the
// service refuse the next burst.
func (p *pace) observe(cost int, took time.Duration) {
	atLeast := took / time.Duration(p.batchSize())
	atMost := took / time.Duration(cost)
	sample := min(max(p.perUnit, atLeast), atMost)
	p.perUnit = (p.perUnit + sample) / 2 // one odd batch should not decide alone
}
