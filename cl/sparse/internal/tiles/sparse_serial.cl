// Sparse products on a CPU. A work-item takes neighbouring tiles, and sums one row after another.
#include "serial_matrix.h"
#include "serial_vector.h"
