// Fills an array with n uniform or NORMAL numbers. Both forms have the kernel generate.
//
// Normal numbers come in pairs, by the Box-Muller transform of a pair of uniform ones, u and v.
// They are the point at the radius sqrt(-2 log(1 - u)), and v whole turns around the origin.
#if SERIAL
#include "random_serial.h"
#else
#include "random_groups.h"
#endif
