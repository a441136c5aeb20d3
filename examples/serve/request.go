package serve

import "context"

// A request is one client's jobs on their way through the service. They may be spread over several
// batches. Once it is in the queue, only the batcher changes it.
type request[Job, Result any] struct {
	ctx     context.Context // it has a deadline
	jobs    []Job           // those that no batch has taken yet
	costs   []int           // of each of those jobs
	cost    int             // their sum
	results []Result
	missing int        // how many results are yet to come
	ended   bool       // whether done has been sent its value
	done    chan error // it has room for the one outcome
}

func newRequest[Job, Result any](ctx context.Context, jobs []Job, costOf func(Job) int) *request[Job, Result] {
	r := &request[Job, Result]{
		ctx:     ctx,
		jobs:    jobs,
		costs:   make([]int, len(jobs)),
		results: make([]Result, 0, len(jobs)),
		missing: len(jobs),
		done:    make(chan error, 1),
	}
	for i, job := range jobs {
		r.costs[i] = costOf(job)
		r.cost += r.costs[i]
	}
	return r
}

// deliver stores the next job's result, and ends the request if that was the last.
func (r *request[Job, Result]) deliver(result Result) {
	r.results = append(r.results, result)
	r.missing--
	if r.missing == 0 {
		r.end(nil)
	}
}

// end tells the client's goroutine the outcome. Only the first call counts.
func (r *request[Job, Result]) end(err error) {
	if !r.ended {
		r.ended = true
		r.done <- err
	}
}

// A batch is the jobs that run together.
type batch[Job, Result any] struct {
	jobs   []Job
	owners []*request[Job, Result] // for each job
	cost   int
}

// fill moves a request's next jobs to the batch, while the batch's cost stays within a limit.
func (b *batch[Job, Result]) fill(r *request[Job, Result], limit int) {
	for len(r.jobs) > 0 && b.cost+r.costs[0] <= limit {
		b.takeJob(r)
	}
}

// takeJob moves a request's next job to the batch.
func (b *batch[Job, Result]) takeJob(r *request[Job, Result]) {
	b.jobs = append(b.jobs, r.jobs[0])
	b.owners = append(b.owners, r)
	b.cost += r.costs[0]
	r.cost -= r.costs[0]
	r.jobs = r.jobs[1:]
	r.costs = r.costs[1:]
}
