#include "particle.h"

// Moves each particle on by one step of time, under gravity.
kernel void advance(global particle* particles, float2 gravity, float time) {
  global particle* p = particles + get_global_id(0);
  p->position += (p->velocity + gravity * time / 2) * time;
  p->velocity += gravity * time;
}
