// glslang and the validator make many small objects and free them together. A heap with free lists then
// scatters the next job's objects, and spends its time in cache misses; mimalloc was no faster than glibc.
// This one is a bump allocator, which reuses a chunk when all its objects are freed. One live object pins a
// whole chunk, so the chunks are few, and malloc takes over when they are used up.
#include "baker/engine/worker_heap.hpp"

#ifdef BAKER_PLAIN_HEAP

void baker::engine::use_worker_heap() {}
void baker::engine::leave_worker_heap() {}

#else

#include <cstdint>
#include <cstdlib>
#include <new>

namespace baker::engine {
namespace {

class WorkerHeap {
 public:
  void start() {
    is_stopped_ = false;
    if (base_ != nullptr) return;
    base_ = static_cast<char*>(std::malloc(chunk_size * chunk_count));
    if (base_ == nullptr) return;
    capacity_ = chunk_size * chunk_count;
    for (size_t chunk = chunk_count - 1; chunk > 0; --chunk) empty_[empty_count_++] = chunk;
    open(0);
  }

  /// What it has handed out can still be freed.
  void stop() { is_stopped_ = true; }

  /// Null when malloc must do it.
  void* allocate(size_t size) {
    if (capacity_ == 0 || is_stopped_ || size == 0 || size > max_object_size) return nullptr;
    size = (size + alignment - 1) & ~(alignment - 1);
    if (used_ + size > chunk_size) {
      if (empty_count_ == 0) return nullptr;
      release(current_);
      open(empty_[--empty_count_]);
    }
    ++reference_counts_[current_];
    used_ += size;
    return base_ + current_ * chunk_size + (used_ - size);
  }

  /// False when it is malloc's.
  bool free(void* object) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(object) - reinterpret_cast<uintptr_t>(base_);
    if (offset >= capacity_) return false;
    release(offset / chunk_size);
    return true;
  }

 private:
  static constexpr size_t alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  static constexpr size_t max_object_size = 8192;  ///< A page of glslang's own pools.
  static constexpr size_t chunk_size = 32768;
  static constexpr size_t chunk_count = 512;

  void open(size_t chunk) {
    current_ = chunk;
    reference_counts_[chunk] = 1;
    used_ = 0;
  }

  void release(size_t chunk) {
    if (--reference_counts_[chunk] == 0) empty_[empty_count_++] = chunk;
  }

  char* base_ = nullptr;
  bool is_stopped_ = false;
  size_t capacity_ = 0;
  size_t current_ = 0;
  size_t used_ = 0;  ///< Bytes of the current chunk.
  /// A chunk's objects, and one more while it is the current one.
  uint16_t reference_counts_[chunk_count] = {};
  uint16_t empty_[chunk_count] = {};  ///< A stack, so that the next chunk is one that is still cached.
  size_t empty_count_ = 0;
};

constinit WorkerHeap heap;

}  // namespace

void use_worker_heap() { heap.start(); }
void leave_worker_heap() { heap.stop(); }

}  // namespace baker::engine

// The library's forms for arrays and for `nothrow` call these. Those for wide alignments keep to malloc.
void* operator new(size_t size) {
  if (void* object = baker::engine::heap.allocate(size)) return object;
  if (void* object = std::malloc(size != 0 ? size : 1)) return object;
  if (const std::new_handler handler = std::get_new_handler()) handler();
  throw std::bad_alloc();
}

void operator delete(void* object) noexcept {
  if (!baker::engine::heap.free(object)) std::free(object);
}

void operator delete(void* object, size_t) noexcept {
  if (!baker::engine::heap.free(object)) std::free(object);
}

#endif
