// The functions of one precision. Each file uses those before it.
// clang-format off
#include "plain.h"
#include "pairs.h"
#include "exponentials.h"
#include "logarithms.h"
#include "powers.h"
#include "angles.h"
#include "error_functions.h"
#include "remainder.h"
// clang-format on

#if IS_SINGLE
#include "only_floats.h"
#endif
