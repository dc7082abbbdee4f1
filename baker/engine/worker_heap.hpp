// A faster `operator new` for workers. A program that links the engine gets it, but until it is turned on
// it is plain malloc.
#pragma once

namespace baker::engine {

/// For a process that has one thread and will never have another. It also undoes `leave_worker_heap`.
void use_worker_heap();
/// Has malloc serve again, for a library of the user's, which may pass to `free` what it got from `new`.
void leave_worker_heap();

}  // namespace baker::engine
