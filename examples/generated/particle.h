#pragma once

typedef struct {
  float2 position, velocity;
} particle;
