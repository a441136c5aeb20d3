// Sparse products on a GPU. A group takes one tile.
#include "groups_matrix.h"
#include "groups_vector.h"
