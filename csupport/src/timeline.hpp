// The commands of a context, recorded for a trace.
#pragma once

#include <mutex>
#include <string>

#include "object.hpp"

namespace clgo {

class Timeline {
 public:
  struct Record {
    Ref<Object> event;
    clgo_id queue = 0;
    std::string label;
  };

  bool recording() const { return limit_.load(std::memory_order_relaxed) != 0; }

  // Starts recording, or stops for a limit of zero. Returns how many commands did not fit.
  size_t record(size_t limit) {
    const std::lock_guard lock(mutex_);
    limit_ = limit;
    return std::exchange(dropped_, 0);
  }

  void add(Record record) {
    const std::lock_guard lock(mutex_);
    if (records_.size() < limit_) {
      records_.push_back(std::move(record));
    } else if (recording()) {
      ++dropped_;
    }
  }

  // The oldest record, or one without an event.
  Record take() {
    const std::lock_guard lock(mutex_);
    if (taken_ < records_.size()) return std::move(records_[taken_++]);
    records_ = std::vector<Record>();
    taken_ = 0;
    return {};
  }

  // Records own their context through their events, so its owner must drop them.
  void clear() {
    record(0);
    while (take().event != nullptr) {
    }
  }

 private:
  std::mutex mutex_;
  std::atomic<size_t> limit_{0};
  std::vector<Record> records_;
  size_t taken_ = 0;
  size_t dropped_ = 0;
};

}  // namespace clgo
