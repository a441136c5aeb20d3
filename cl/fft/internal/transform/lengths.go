package transform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// MaxLength is the longest line. Kernels count the parts of a circle in 32 bits.
const MaxLength = 1 << 30

// largestPrime is the largest with a butterfly.
const largestPrime = 31

// FastLength is a length from n up that is fast. There are four in each octave, so they need few programs.
func FastLength(n int) int {
	eighth := max(engine.PowerOfTwoFrom(n)/8, 1)
	return engine.CeilDiv(max(n, 1), eighth) * eighth
}

// smallPrimes appends the prime factors of n that have a butterfly, and returns the product of the others.
func smallPrimes(primes []int, n int) (all []int, rest int) {
	for p := 2; p <= largestPrime && n > 1; p++ {
		for ; n%p == 0; n /= p {
			primes = append(primes, p)
		}
	}
	return primes, n
}

// paddedLength is the length of the transforms that give one of n points. It is n if butterflies can do that.
func paddedLength(n int) int {
	var room [32]int
	if _, rest := smallPrimes(room[:0], n); rest == 1 {
		return n
	}
	return FastLength(2*n - 1)
}

// factors cuts a length without large primes into a few nearly equal factors, of which none is over a limit.
func factors(n, limit int) []int {
	primes, _ := smallPrimes(make([]int, 0, 32), n)
	for count := 1; ; count++ {
		parts := slices.Repeat([]int{1}, count)
		for _, p := range slices.Backward(primes) {
			parts[slices.Index(parts, slices.Min(parts))] *= p
		}
		if slices.Max(parts) <= limit {
			return parts
		}
	}
}
