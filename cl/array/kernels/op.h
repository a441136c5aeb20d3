// The operator of a reduction or scan. The host defines COMBINE, IDENTITY and perhaps COMMUTATIVE.
#pragma once
#include "arithmetic.h"

T combine(T param_a, T param_b) { return COMBINE; }
T identity(void) { return IDENTITY; }
