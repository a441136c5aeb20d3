// out = FORMULA for n elements, stored as type U. Both forms have the kernels map_packed, for dense
// arrays, and map_strided, for any layouts.
#if SERIAL
#include "map_serial.h"
#else
#include "map_groups.h"
#endif
