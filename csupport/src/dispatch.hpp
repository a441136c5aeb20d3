// Calls any entry point from an array of words. What each word means follows from the parameter's
// type in the OpenCL headers, so a new call needs only its line in entry_points.h.
#pragma once

#include "queue.hpp"

namespace clgo {

struct Words {
  const uint64_t* words;
  size_t count;
};

uint32_t entry_count();
const EntryPoint& entry_point(uint32_t entry);

// See clgo_call, clgo_enqueue and clgo_info.
uint64_t call(uint32_t entry, Words words);
Ref<Event> enqueue(uint32_t entry, Words words, Command& command, uint64_t& returned);
std::vector<char> fetch(uint32_t entry, Words words);

}  // namespace clgo
