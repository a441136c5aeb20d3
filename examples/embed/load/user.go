package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// maxDistance is how far rounding may move a vector, as a share of its length. It is a cosine of
// 0.9999, which allows for float16.
const maxDistance = 0.014

// A user sends a new sentence each time, and keeps one of its answers.
type user struct {
	endpoint
	dim      int
	random   *rand.Rand
	sentence string // the one that was sent last
	answers  int

	keptSentence string
	keptVector   []float32
}

func (u *user) next() []byte {
	u.sentence = newSentence(u.random)
	return u.request(u.sentence)
}

// accept checks an answer's form. Every answer of the run is equally likely to be the one that is kept.
func (u *user) accept(body []byte) error {
	vector, err := u.readAnswer(body)
	if err != nil {
		return err
	}
	if len(vector) != u.dim {
		return fmt.Errorf("a vector has %d elements, and the first had %d", len(vector), u.dim)
	}
	u.answers++
	if u.random.IntN(u.answers) == 0 {
		u.keptSentence = u.sentence
		u.keptVector = vector
	}
	return nil
}

// compareWithAlone sends the kept sentence again, and returns how far apart the two vectors are.
func (u *user) compareWithAlone() (float64, error) {
	alone, err := u.embedAlone(u.keptSentence)
	if err != nil {
		return 0, err
	}
	if len(alone) != u.dim {
		return 0, fmt.Errorf("%q has %d elements alone, and had %d under load", u.keptSentence, len(alone), u.dim)
	}
	var apart, length float64
	for i, x := range alone {
		apart = math.Hypot(apart, float64(x-u.keptVector[i]))
		length = math.Hypot(length, float64(x))
	}
	distance := apart / length
	if math.IsNaN(distance) || distance > maxDistance {
		return 0, fmt.Errorf("the vector of %q moved by %.2g of its length under load", u.keptSentence, distance)
	}
	return distance, nil
}

// words are mostly one token each, and some are several.
var words = strings.Fields(`
	the a this every some our their and but because while with without under before after near from
	is was has will can never often slowly quickly carefully almost already
	river city teacher engine garden letter market winter doctor bridge window music harbour recipe
	airport library mountain customer invoice password battery kitchen election football telescope
	opens carries repairs follows explains measures forgets builds delivers paints borrows cancels
	old bright quiet heavy narrow friendly expensive broken early distant green ordinary
	café naïve Zürich photosynthesis unsubscribed microcontroller Kubernetes 2048 3.14 e-mail isn't`)

// newSentence has from 5 to 30 words.
func newSentence(random *rand.Rand) string {
	chosen := make([]string, 5+random.IntN(26))
	for i := range chosen {
		chosen[i] = words[random.IntN(len(words))]
	}
	return strings.Join(chosen, " ") + "."
}
