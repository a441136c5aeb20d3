// The C interface of the core: a few general verbs over ids.
//
// Any function may be called from any thread, with any id. None throws, none waits for a kernel
// for longer than a short spin, and none keeps a pointer that it is given, except where an OpenCL
// call made through clgo_call or clgo_enqueue does.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Names an object in the handle table. Zero is no object, and an id is never given out twice.
typedef uint64_t clgo_id;

typedef enum {
  CLGO_PLATFORM,
  CLGO_DEVICE,
  CLGO_CONTEXT,
  CLGO_QUEUE,
  CLGO_MEMORY,
  CLGO_SAMPLER,
  CLGO_PROGRAM,
  CLGO_KERNEL,
  CLGO_EVENT,
  CLGO_HOST,  // pinned host memory
  CLGO_SVM,
  CLGO_ANY_KIND,
} clgo_kind;

// The core's own statuses, and what each puts in clgo_result.detail.
enum {
  CLGO_NO_LOADER = -20001,
  CLGO_UNSUPPORTED = -20002,
  CLGO_STALE = -20003,        // the kind of the released or unknown id
  CLGO_FOREIGN = -20004,      // the kind of the object from another context or platform
  CLGO_FAILED = -20005,       // the execution status of the command that failed
  CLGO_LOST = -20006,         // the status with which the loss began
  CLGO_WRONG_QUEUE = -20007,  // a pooled buffer was used on a queue that did not lease it
  CLGO_UNSET_ARG = -20008,    // the argument's index
  CLGO_LOCAL_MEMORY = -20009,
  CLGO_INTERNAL = -20010,
};

typedef struct {
  uint64_t value;
  clgo_id event;  // an event that the caller now owns, or zero
  int32_t status;
  int32_t detail;
  const char* call;  // what failed; static text
} clgo_result;

// ---- Calling OpenCL

// Opens the loader. value: the number of entry points.
clgo_result clgo_load(void);
const char* clgo_entry_name(uint32_t entry);
// Loads a driver's library as the ICD loader does, and writes to reason why that fails. It leaves
// reason empty if it does not.
clgo_result clgo_try_driver(const char* library, char* reason, size_t room);

// Calls an entry point with one word for each parameter but errcode_ret. A handle is given as an
// id, and a list of handles as the address of ids. value: the new object's id, or what it returned.
clgo_result clgo_call(uint32_t entry, const uint64_t* words, size_t count);

typedef struct {
  const clgo_id* ids;
  size_t count;
} clgo_ids;

// Like clgo_call, for an entry point that ends in a wait list and an event, which the words leave
// out. The objects in keep live until the command has ended.
clgo_result clgo_enqueue(uint32_t entry, const uint64_t* words, size_t count, clgo_ids after,
                         clgo_ids keep);

// Runs a clGet…Info entry point whose words end with the property's name. The answer is copied to
// out if it fits. value: its size.
clgo_result clgo_info(uint32_t entry, const uint64_t* words, size_t count, void* out, size_t room);

// ---- Handles

// Puts a raw handle in the table. parent is what it was made from, or zero for a platform, device
// or context. A shared handle gets a reference of its own; any other is taken over, even on
// failure.
clgo_result clgo_adopt(clgo_kind kind, uintptr_t raw, clgo_id parent, int shared);
// value: a second id, which keeps the object alive whatever becomes of the first.
clgo_result clgo_share(clgo_id id);
// value: the raw handle. If lend is set, the core assumes from now on that others use it too.
clgo_result clgo_raw(clgo_id id, int lend);
// Keeps an object alive for as long as its keeper is.
clgo_result clgo_keep(clgo_id keeper, clgo_id kept);
clgo_result clgo_release(clgo_id id);
// Fails if a context's device is lost, or a queue has seen a command fail.
clgo_result clgo_check(clgo_id id);

// ---- Kernels

typedef enum {
  CLGO_ARG_UNSET,
  CLGO_ARG_WORD,    // value holds size bytes, at most 8
  CLGO_ARG_BYTES,   // value is the offset of size bytes in the call's blob
  CLGO_ARG_OBJECT,  // value is the id of a memory object, sampler, queue or SVM block
  CLGO_ARG_LOCAL,   // value is a number of bytes
  CLGO_ARG_NULL,
} clgo_arg_kind;

typedef struct {
  uint32_t kind;
  uint32_t size;
  uint64_t value;
} clgo_arg;

enum {
  CLGO_LAUNCH_EVENT = 1,   // return an event
  CLGO_LAUNCH_STORED = 2,  // use the arguments from clgo_set_arg
  CLGO_LAUNCH_LABEL = 4,   // label is set
};

typedef struct {
  clgo_id queue;
  clgo_id kernel;
  size_t offset[3];
  size_t global[3];
  size_t group[3];      // zero leaves the size to the driver
  uint64_t local_room;  // bytes that local arguments may take together
  uint64_t label;       // with CLGO_LAUNCH_LABEL, where the name for a timeline starts in the blob
  uint32_t rank;
  uint32_t flags;
} clgo_launch_spec;

clgo_result clgo_set_arg(clgo_id kernel, uint32_t index, clgo_arg arg, const char* blob);
// Declares the SVM blocks that a kernel reaches through pointers stored in memory.
clgo_result clgo_set_indirect(clgo_id kernel, const clgo_id* blocks, size_t count);
clgo_result clgo_clone_kernel(clgo_id kernel);
clgo_result clgo_launch(const clgo_launch_spec* spec, const clgo_arg* args, size_t count,
                        const char* blob, const clgo_id* after, size_t after_count);

// ---- Waiting

// Spins briefly for an event, or for all that a queue holds now. event: what is left to watch.
clgo_result clgo_await(clgo_id id);
// value: the event's execution status, as an int32_t. It shows a failed user event that the command
// depends on, which the driver's own may not.
clgo_result clgo_status(clgo_id event);
clgo_result clgo_set_status(clgo_id user_event, int32_t status);

typedef struct {
  uint64_t token;
  int32_t status;
  int32_t detail;
  char text[496];
} clgo_notice;

// Asks for one notice with this token when the event ends.
clgo_result clgo_watch(clgo_id event, uint64_t token);
clgo_result clgo_unwatch(uint64_t token);
// The exception to "none waits": polls the watched events until there are notices. One thread
// must call it in a loop. value: how many it stored.
clgo_result clgo_next(clgo_notice* notices, size_t room);

typedef enum { CLGO_ON_DESTROY, CLGO_ON_EVENT, CLGO_ON_ERROR } clgo_callback_kind;

// A function for the driver to call back, which turns its user data into a notice's token.
uintptr_t clgo_callback(clgo_callback_kind kind);

// ---- Memory

typedef struct {
  clgo_id queue;
  clgo_id memory;
  uint64_t offset;
  uint64_t size;
  uint64_t issued;  // progress, zero at the start
  uint64_t copied;
  uint32_t write;
  uint32_t threads;  // how many may copy at once
  uint32_t direct;   // whether the device reaches host at full speed as it is
  uint32_t drained;  // progress too
} clgo_transfer;

// Moves a transfer on, and touches host only during the call. A queue runs one at a time,
// and the caller may give up between any two steps.
// value: 1 when it is over. event: what to wait for before the next step.
clgo_result clgo_transfer_step(clgo_transfer* transfer, char* host);

// memcpy, shared among up to this many threads.
clgo_result clgo_copy(char* to, const char* from, size_t size, uint32_t threads);

// event: what to wait for before the memory is used, if anything.
clgo_result clgo_host_alloc(clgo_id context, size_t size);
clgo_result clgo_svm_alloc(clgo_id context, uint64_t flags, size_t size);
// Frees an SVM block through a queue, or at its last use if something else still holds it.
clgo_result clgo_svm_free(clgo_id queue, clgo_id block, clgo_ids after);

// The size of the pool's blocks for a request of this size.
uint64_t clgo_pool_class(uint64_t size);
// Leases a block to a queue: the buffer fresh if that is not zero, else one from the pool.
// value: a memory id whose release puts the block back, or zero if the pool has none.
clgo_result clgo_pool_get(clgo_id queue, uint64_t size, clgo_id fresh);
clgo_result clgo_pool_trim(clgo_id context);

typedef struct {
  int64_t bytes;   // all device memory, the pool's included
  int64_t pooled;  // the part that lies idle in the pool
  int64_t hits;
  int64_t misses;
  int64_t contexts;  // those that the driver still has
} clgo_usage;

// Reads the counters of a context, or of the process for zero.
clgo_result clgo_read_usage(clgo_id context, clgo_usage* usage);

// A number that no other living thread has.
uintptr_t clgo_thread(void);

// ---- Timeline

// Starts recording up to limit commands, or stops for zero. value: how many did not fit.
clgo_result clgo_record(clgo_id context, size_t limit);
// Takes the oldest recorded command. event: its event, or zero at the end. value: its queue's id.
clgo_result clgo_next_record(clgo_id context, char* label, size_t room);

#ifdef __cplusplus
}
#endif
