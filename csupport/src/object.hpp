// The objects behind ids, and the table that maps one to the other.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "abi.h"
#include "clgo.hpp"

namespace clgo {

static_assert(kNoLoader == CLGO_NO_LOADER && kUnsupported == CLGO_UNSUPPORTED);

class Context;
struct Progress;

template <class T>
using Ref = std::shared_ptr<T>;

// An OpenCL object and what must stay true of it. It keeps what it was made from alive.
class Object : public std::enable_shared_from_this<Object> {
 public:
  static constexpr clgo_kind kKind = CLGO_ANY_KIND;

  Object(clgo_kind kind, void* raw, Ref<Object> parent);
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  template <class T>
  T as() const {
    return static_cast<T>(raw);
  }

  // Throws kUnsupported unless the object's platform has the entry point.
  void require(const EntryPoint& entry) const {
    if (version < entry.since) throw Error(kUnsupported, entry.name);
  }

  // Throws unless a driver can safely take both objects in one call.
  void require_peer(const Object& other) const {
    if (context != other.context || platform != other.platform) require_compatible(other);
  }

  void keep(Ref<Object> other);

  // The owner has let go. Calls in flight and children may still hold the object.
  virtual void disown() noexcept {}
  // Code outside the core has the raw handle from now on.
  virtual void lend() {}
  // Throws if the object can no longer do work.
  virtual void check();

  const clgo_kind kind;
  void* raw;
  const Ref<Object> parent;
  Context* context = nullptr;  // alive through parent; null for a platform or device
  cl_platform_id platform = nullptr;
  int version = 0;
  clgo_id first_id = 0;     // the owner's id
  bool is_pointer = false;  // to a kernel: a buffer or SVM block, and no image, pipe or sampler
  // For pooled memory, the only queue that may use it.
  Ref<Progress> tenant;

 protected:
  void set_platform(cl_platform_id id);

 private:
  void require_compatible(const Object& other) const;
  std::vector<Ref<Object>> kept_;
};

// An object that is one reference to an OpenCL handle.
template <class T, clgo_kind K>
class Owned : public Object {
 public:
  static constexpr clgo_kind kKind = K;

  Owned(Handle<T> handle, Ref<Object> parent)
      : Object(K, handle.get(), std::move(parent)), handle_(std::move(handle)) {}
  T get() const { return handle_.get(); }

 private:
  Handle<T> handle_;
};

// Deletes an object, at once or when its context allows.
void dispose(Object* object) noexcept;

template <class T, class... Args>
Ref<T> make(Args&&... args) {
  return Ref<T>(new T(std::forward<Args>(args)...), dispose);
}

template <class T>
Ref<T> share(T& object) {
  return std::static_pointer_cast<T>(object.shared_from_this());
}

// Wraps a raw handle of any kind. See clgo_adopt.
Ref<Object> adopt(clgo_kind kind, void* raw, const Ref<Object>& parent, bool shared);

namespace table {

struct Slot;

clgo_id insert(Ref<Object> object);
// Makes the id stale. The object goes when its last borrower has finished.
void release(clgo_id id);

struct Loan {
  Slot* slot = nullptr;
  Object* object = nullptr;
};

Loan borrow(clgo_id id, clgo_kind kind);
void give_back(Slot* slot) noexcept;

}  // namespace table

// Holds an id's object for the length of a call, without a lock. Throws CLGO_STALE if the id was
// released or names another kind.
template <class T = Object>
class Borrow {
 public:
  explicit Borrow(clgo_id id, clgo_kind kind = T::kKind) : loan_(table::borrow(id, kind)) {}
  Borrow(const Borrow&) = delete;
  Borrow& operator=(const Borrow&) = delete;
  ~Borrow() { table::give_back(loan_.slot); }

  T* get() const { return static_cast<T*>(loan_.object); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }

 private:
  const table::Loan loan_;
};

template <class T = Object>
std::vector<Ref<T>> resolve(clgo_ids list, clgo_kind kind = T::kKind) {
  std::vector<Ref<T>> objects;
  objects.reserve(list.count);
  for (size_t i = 0; i < list.count; ++i) objects.push_back(share(*Borrow<T>(list.ids[i], kind)));
  return objects;
}

}  // namespace clgo
