// Attention of halves on NVIDIA's tensor cores, for depths up to DEPTH.
//
// A warp has a strip of 16 queries. For each 8 keys, or 8 columns of the sums, a lane holds two
// adjacent elements of row lane / 4, and then the two that are eight rows below. Rounded to halves,
// the weights are in just the form that the second product takes, so they never leave the
// registers.
//
// Keys and values arrive in a ring of stages, each with a tile of both. A TEAM is the work-items
// that must multiply together.
#if HAS_WGMMA
#include "tensor_wgmma.h"
#else
#include "tensor_mma.h"
#endif

#define STAGE_BYTES (2 * TILE_BYTES)

// What a lane knows of its upper and its lower query. The totals are of its own keys.
typedef struct {
  float largest[2], totals[2];
  float sums[DEPTH / 2];
} State;

INLINE void hide_unseen_keys(float scores[KEYS / 2], const Task* task, int top, int start) {
  if (start + KEYS <= keys_seen(task, top)) return;
  EACH_BELOW(lower, 2) {
    const int row = top + 8 * lower + own_lane() / 4, own = start + own_lane() % 4 * 2;
    const int seen = keys_seen(task, row) - own;
    EACH_BELOW(j, KEYS / 8) EACH_BELOW(right, 2) {
      if (8 * j + right >= seen) scores[4 * j + 2 * lower + right] = -INFINITY;
    }
  }
}

INLINE void weigh(uint weights[KEYS / 4], const float scores[KEYS / 2], State* s, float factor) {
  EACH_BELOW(lower, 2) {
    const float* own = scores + 2 * lower;
    float grown = s->largest[lower];
    EACH_BELOW(j, KEYS / 8) grown = fmax(grown, fmax(own[4 * j], own[4 * j + 1]));
    grown = fmax(grown, warp_swap_float(grown, 1));
    grown = fmax(grown, warp_swap_float(grown, 2));

    const float fade = power_of_two((s->largest[lower] - grown) * factor);
    s->largest[lower] = grown;
    s->totals[lower] *= fade;
    EACH_BELOW(j, DEPTH / 8) EACH_BELOW(right, 2) s->sums[4 * j + 2 * lower + right] *= fade;

    EACH_BELOW(j, KEYS / 8) {
      const float left = power_of_two((own[4 * j] - grown) * factor);
      const float right = power_of_two((own[4 * j + 1] - grown) * factor);
      s->totals[lower] += left + right;
      weights[2 * j + lower] = two_halves(left, right);
    }
  }
}

// Starts to fill a stage from a key on, if there is such a key.
INLINE void fill_stage(uint stage, const Task* task, Copier copiers[2], int start, bool in_chunks) {
  if (start < task->k.rows) {
    copy_tile(stage, &copiers[0], &task->k, in_chunks);
    copy_tile(stage + TILE_BYTES, &copiers[1], &task->v, in_chunks);
  }
  close_batch();
}

INLINE void attend(uint memory, bool in_chunks, PARAMETERS) {
  Task task;
  find_task(&task, get_group_id(0), ARGUMENTS);
  const uint query_tiles = memory + QUERIES_STAGE * STAGE_BYTES;
  Copier of_queries = start_copier(&task.q);
  EACH_BELOW(i, ROWS / KEYS)
  copy_tile(query_tiles + i * TILE_BYTES, &of_queries, &task.q, in_chunks);
  Copier copiers[2] = {start_copier(&task.k), start_copier(&task.v)};
  EACH_BELOW(i, STAGES - 1)
  fill_stage(memory + i * STAGE_BYTES, &task, copiers, i * KEYS, in_chunks);

  // Asking one lane tells the assembler that a warp does not part below.
  const int top = warp_from(get_local_id(0) / WARP, 0) * STRIP_ROWS;
  const int team_rows = TEAM / WARP * STRIP_ROWS, team_top = top & -team_rows;
  const int team_keys = team_top < task.q.rows ? keys_seen(&task, team_top + team_rows - 1) : 0;
  const Queries own_queries = queries_at(query_tiles, top);

  State s = {{NO_SCORE, NO_SCORE}};
  uint stage = memory, spent = memory + (STAGES - 1) * STAGE_BYTES;
#pragma unroll 1
  for (int start = 0; start < task.k.rows; start += KEYS) {
    AWAIT_BATCHES(STAGES - 2);
    show_copies();
    barrier(CLK_LOCAL_MEM_FENCE);
    fill_stage(spent, &task, copiers, start + (STAGES - 1) * KEYS, in_chunks);
    if (start < team_keys) {
      float scores[KEYS / 2];
      uint weights[KEYS / 4];
      make_scores(scores, &own_queries, stage);
      hide_unseen_keys(scores, &task, top, start);
      weigh(weights, scores, &s, factor);
      add_values(s.sums, weights, stage + TILE_BYTES);
    }
    spent = stage;
    stage = stage == memory + (STAGES - 1) * STAGE_BYTES ? memory : stage + STAGE_BYTES;
  }

  float reciprocals[2];
  EACH_BELOW(lower, 2) {
    float total = s.totals[lower] + warp_swap_float(s.totals[lower], 1);
    total += warp_swap_float(total, 2);
    reciprocals[lower] = RECIPROCAL(total);
  }
  await_copies();
  barrier(CLK_LOCAL_MEM_FENCE);
  write_strip(&task, memory, top, s.sums, reciprocals, in_chunks);
}

// For operands whose rows are all whole, aligned chunks.
GROUP(GROUP_ITEMS) attend_by_chunks(PARAMETERS) {
  DECLARE_MEMORY(memory);
  attend(memory, true, ARGUMENTS);
}

GROUP(GROUP_ITEMS) attend_by_elements(PARAMETERS) {
  DECLARE_MEMORY(memory);
  attend(memory, false, ARGUMENTS);
}
