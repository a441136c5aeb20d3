// What the sorts for devices with work-groups share. A group works on a tile, of which each
// work-item holds PER_ITEM elements in its registers.
#pragma once
#include "sort.h"

#define TILE (ITEMS * PER_ITEM)
#define ITEM ((uint)get_local_id(0))
#define FOR_OWN(i) UNROLLED for (int i = 0; i < PER_ITEM; i++)

INLINE void group_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }
