package serve

import (
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	freeBodyBytes = 64 << 10    // the start of each body is not counted, so a small one is never refused
	bodiesInRoom  = 8           // the room is for this many of the largest bodies
	leastBodyRoom = 64 << 20    // in bytes, however small the largest body is
	slowBodyTime  = time.Second // a body that takes longer to arrive may lose its room
)

// A bodyRoom bounds the bytes of the bodies that are being read or decoded. It counts bytes as they
// arrive, so announcing a large body takes no room. When it is full, it cuts off slow senders before
// it refuses anyone else.
type bodyRoom struct {
	mu       sync.Mutex
	free     int64
	arriving map[*body]time.Time // the counted bodies that are not whole yet, and since when
}

func newBodyRoom(largestBody int64) *bodyRoom {
	return &bodyRoom{free: max(bodiesInRoom*largestBody, leastBodyRoom), arriving: map[*body]time.Time{}}
}

// A body reads one request into the room. It must be released before its handler returns.
type body struct {
	room   *bodyRoom
	writer http.ResponseWriter
	source io.Reader
	size   int64 // the bytes read so far

	// These need the room's lock.
	held   int64
	cutOff bool
}

// Read fails with errOverloaded if there is no room for what has arrived.
func (b *body) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	b.size += int64(n)
	if b.size > freeBodyBytes && !b.room.grow(b, err == nil) {
		return 0, errOverloaded
	}
	return n, err
}

func (b *body) release() {
	if b.size <= freeBodyBytes {
		return
	}
	b.room.mu.Lock()
	defer b.room.mu.Unlock()
	b.room.remove(b)
}

// grow takes room for the bytes of a body that have just arrived, and reports whether there was any.
func (room *bodyRoom) grow(b *body, moreToCome bool) bool {
	room.mu.Lock()
	defer room.mu.Unlock()
	needed := b.size - freeBodyBytes - b.held
	room.cutOffSlow(needed)
	if b.cutOff || needed > room.free {
		room.remove(b)
		return false
	}
	room.free -= needed
	b.held += needed
	if !moreToCome {
		delete(room.arriving, b)
	} else if _, known := room.arriving[b]; !known {
		room.arriving[b] = time.Now()
	}
	return true
}

// cutOffSlow ends the reading of slow bodies until some bytes are free. It needs the lock.
func (room *bodyRoom) cutOffSlow(needed int64) {
	for b, since := range room.arriving {
		if needed <= room.free {
			return
		}
		if time.Since(since) > slowBodyTime {
			b.cutOff = true
			room.remove(b)
			_ = http.NewResponseController(b.writer).SetReadDeadline(time.Now()) // this wakes its reader
		}
	}
}

// remove gives a body's room back. It needs the lock.
func (room *bodyRoom) remove(b *body) {
	room.free += b.held
	b.held = 0
	delete(room.arriving, b)
}
