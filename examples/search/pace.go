package main

import "time"

// maxBatch is the most queries in one product. A CPU gains little from more, and a GPU already
// answers batches of this size about as fast as its host can decode them.
const maxBatch = 64

// A pace works out how much work can end in time, from how long batches have taken. It reads no
// clock, so its choices depend only on what it is told.
type pace struct {
	timeout  time.Duration
	perQuery time.Duration // a full batch's time, divided by its size
}

// capacity is how many queries can be answered within the timeout, with a fifth of it to spare for
// batches that are slower than the last ones.
func (p *pace) capacity() int {
	budget := p.timeout - p.timeout/5
	return int(budget / max(p.perQuery, 1))
}

// batchSize is the size of a full batch. Two must fit in the timeout, because a query waits for the
// running batch before its own begins.
func (p *pace) batchSize() int {
	return min(max(p.capacity()/2, 1), maxBatch)
}

// limit is how many queries may wait behind a running batch of some size. It counts whole batches,
// because a query is answered only when its batch ends. It is never zero, or the pace could not
// recover.
func (p *pace) limit(running int) int {
	batches := max((p.capacity()-running)/p.batchSize(), 1)
	return batches * p.batchSize()
}

// tooLate reports whether a query with this much time left would expire during its batch. One that
// has hardly waited is always tried, again so that the pace can recover.
func (p *pace) tooLate(left time.Duration) bool {
	batchTime := p.perQuery * time.Duration(p.batchSize())
	return left < min(batchTime, p.timeout/2)
}

// observe learns from a batch. A small batch gives only bounds: a full one would have taken no less
// time in all, and no more for each query. So lone queries, which are the dearest, do not make the
// service refuse the next burst.
func (p *pace) observe(queries int, took time.Duration) {
	atLeast := took / time.Duration(p.batchSize())
	atMost := took / time.Duration(queries)
	sample := min(max(p.perQuery, atLeast), atMost)
	p.perQuery = (p.perQuery + sample) / 2 // one odd batch should not decide alone
}
