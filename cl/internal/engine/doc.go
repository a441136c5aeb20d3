// Package engine is what array algorithms run on: queues, memory, compiled programs, and the kernel
// headers that they share.
//
// An [Engine] lends a queue to each [Scope]. A [Call] is one operation on a scope, and the only way
// to that queue. An [Algorithm] picks among its strategies, each of which names the programs that it
// needs. A [View] is an array of any element type.
package engine
