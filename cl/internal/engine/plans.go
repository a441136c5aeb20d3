package engine

import (
	"container/list"
	"context"
	"sync"
)

// A plan is something that the engine keeps for one size: a program with that size compiled in, or a
// table on the device. Sizes come from requests, so the engine drops the plans that it has used least
// lately, to stay within these limits. It never drops one that a call is using.
const (
	MaxPlans     = 256
	maxPlanBytes = 256 << 20 // of all tables, and no more than the engine's limit
)

type plan struct {
	key   any
	users int
	place *list.Element

	program Program // with the target that it is compiled for, and what its maker wants to remember
	target  Target
	value   any
	wanted  context.Context // ends when the plan is dropped, and so does a wait for the compiler
	unwant  context.CancelFunc

	table *table
}

func (p *plan) bytes() int {
	if p.table == nil {
		return 0
	}
	return p.table.Len() * p.table.Type.Size()
}

type plans struct {
	mu    sync.Mutex // taken before the engine's
	byKey map[any]*plan
	order list.List // the latest first
	bytes int
}

type programPlanKey[K comparable] struct {
	key    K
	serial bool
	nvidia int
}

// Planned is Build for a program that has a size compiled in. It calls describe only if the engine has
// no plan for the key and the call's kind of target.
func Planned[K comparable, V any](c *Call, key K, describe func() (V, Program)) (value V, built *Built) {
	if !c.OK() {
		return value, nil
	}
	whole := programPlanKey[K]{key, c.Serial, c.NVIDIA}
	p := c.usePlan(whole, nil)
	if p == nil {
		fresh := &plan{key: whole, target: c.Target}
		fresh.value, fresh.program = describe()
		fresh.program.plan = fresh
		fresh.wanted, fresh.unwant = context.WithCancel(context.Background())
		p = c.usePlan(whole, fresh)
	}
	return p.value.(V), c.awaited(c.scope.engine.compiled(&p.program, &p.target))
}

func (e *Engine) planBytes() int { return int(min(maxPlanBytes, e.Limit)) }

// usePlan returns the plan for a key, which stays until the call's end. If there is none, it adds
// fresh, which may be nil.
func (c *Call) usePlan(key any, fresh *plan) *plan {
	all := &c.scope.engine.plans
	all.mu.Lock()
	defer all.mu.Unlock()
	p := all.byKey[key]
	switch {
	case p != nil:
		all.order.MoveToFront(p.place)
	case fresh != nil:
		p = fresh
		p.place = all.order.PushFront(p)
		all.byKey[key] = p
		all.bytes += p.bytes()
	default:
		return nil
	}
	p.users++
	c.plans = append(c.plans, p)
	return p
}

// leavePlans ends the call's use of its plans. A backlog may still launch with them, so it takes them over.
func (c *Call) leavePlans() {
	if b := c.scope.backlog; b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.plans = append(b.plans, c.plans...)
		return
	}
	c.scope.engine.trimPlans(c.plans)
}

// trimPlans counts one user less for some plans, and then drops what is over the limits. A released
// engine keeps none.
func (e *Engine) trimPlans(left []*plan) {
	all := &e.plans
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, p := range left {
		p.users--
		if p.users == 0 && p.table != nil && p.table.hasFailed {
			e.dropPlan(p)
		}
	}
	for place := all.order.Back(); place != nil; {
		tooMany := len(all.byKey) > MaxPlans || e.Err() != nil
		if !tooMany && all.bytes <= e.planBytes() {
			return
		}
		p := place.Value.(*plan)
		place = place.Prev()
		if p.users == 0 && (tooMany || p.bytes() > 0) {
			e.dropPlan(p)
		}
	}
}

// dropPlan frees a plan that no call is using. Commands that are queued keep what they need.
func (e *Engine) dropPlan(p *plan) {
	e.plans.order.Remove(p.place)
	delete(e.plans.byKey, p.key)
	e.plans.bytes -= p.bytes()
	if p.table != nil {
		p.table.release()
		return
	}
	p.unwant()
	if built := e.forget(programKey{p.program, p.target.Serial, p.target.NVIDIA}); built != nil {
		go built.release()
	}
}

func (all *plans) count() (plans int, bytes int64) {
	all.mu.Lock()
	defer all.mu.Unlock()
	return len(all.byKey), int64(all.bytes)
}
