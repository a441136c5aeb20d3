// One pass of a reduction; see plan.go. The first axes of the walk run along a line, and the others
// from line to line. A task is one chunk of one line, and view 0 is where its value goes.
#pragma once
#include "walk.h"

#define PASS_PARAMETERS                                                                      \
  long tasks, long length, long lines, long chunk, int line_axes, int team_bits, int across, \
      WALK_PARAMETERS

typedef struct {
  Place line;       // where the line starts
  long start, end;  // the chunk's turns along it
  long result;      // the index of the chunk's value
} Chunk;

INLINE Chunk chunk_at(const Walk* walk, long task, long length, long lines, long chunk,
                      int line_axes) {
  const long number = task < lines ? 0 : quotient(task, lines), start = number * chunk;
  const Place line = seek(walk, walk->start, line_axes, walk->rank, task - number * lines);
  const Chunk found = {line, start, min(start + chunk, length), line.of[0] + number * lines};
  return found;
}

// On a GPU, a team of 1 << team_bits work-items shares a task. Its members are neighbours, or if
// the pass goes across, the teams are, so that either way neighbouring items read neighbouring
// memory.
typedef struct {
  long task;
  int number;   // in its team
  int spacing;  // the items from one member to the next
} Member;

INLINE Member member_of_team(int team_bits, int across) {
  const int item = get_local_id(0), teams = ITEMS >> team_bits;
  const long first = (long)get_group_id(0) * teams;
  const Member apart = {first + (item & (teams - 1)), (item << team_bits) / ITEMS, teams};
  const Member together = {first + (item >> team_bits), item & ((1 << team_bits) - 1), 1};
  return across ? apart : together;
}

// Joins the members' values in a tree, through an array of ITEMS in local memory. Member 0 gets the
// result. Every item of the group must come here.
#define JOIN_TEAM(join, value, shared, member, team_bits)                    \
  for (int reach = (1 << team_bits) / 2; reach > 0; reach /= 2) {            \
    if (member.number >= reach && member.number < 2 * reach) {               \
      shared[get_local_id(0)] = value;                                       \
    }                                                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                            \
    if (member.number < reach) {                                             \
      value = join(value, shared[get_local_id(0) + reach * member.spacing]); \
    }                                                                        \
  }
