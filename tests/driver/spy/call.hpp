// A call that the spy has intercepted.
#pragma once

#include <optional>
#include <string_view>

#include "../../../csupport/clgo.hpp"

namespace spy {

struct Call {
  std::string_view name;
  const uint64_t* words;
  size_t count;

  template <class T>
  T arg(size_t i) const {
    return (T)words[i];  // pointers and integers alike
  }
};

// The ICD loader's own entry points.
const clgo::Driver& real();

bool pretends(std::string_view word);

// What a call returns, if SPY_PRETEND has it answered without the real driver.
std::optional<uint64_t> pretend(const Call& call);

}  // namespace spy
