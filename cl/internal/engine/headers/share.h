// How a grid of any size shares a loop.
#pragma once

// Loops over this work-item's share of n turns, where n is a long. A CPU's item takes one stretch,
// and so reads memory in order. On a GPU, neighbouring items take neighbouring turns.
#if SERIAL
#define FOR_SHARE(i, n)                                             \
  for (long i = (n)*get_group_id(0) / get_num_groups(0),            \
            end_ = (n) * (get_group_id(0) + 1) / get_num_groups(0); \
       i < end_; i++)
#else
#define FOR_SHARE(i, n) for (long i = get_global_id(0); i < (n); i += get_global_size(0))
#endif
