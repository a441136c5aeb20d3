// Package faults tests clgo through the test driver: failing calls, a lost device, an old platform,
// and the features that no real driver at hand has.
package faults
