// A note in the cache from a call straight to its binary, good for as long as the files that the call read,
// the paths where it found none, and baker itself stay the same. It saves preprocessing, and lets
// baker-glslc answer without loading the compiler.
#pragma once

#include "baker/glslc/call.hpp"
#include "baker/glslc/compiled.hpp"
#include "cache/cache.hpp"

namespace baker::glslc {

/// Tells apart what `baker`, the path of that program, would be if it were started now.
Hash program_name(const std::string& baker);

/// Of the user's settings, which say whose entries may be used. Empty when there are none.
std::optional<Hash> settings_hash();

/// Whether this program's file and its libraries are those that it was started from.
bool is_program_unchanged();

/// The note's name. Empty unless the task makes a binary from a file, with the glslang inside.
std::optional<Hash> shortcut_for(const Task& task, const std::string& baker);

std::optional<Compiled> take_shortcut(cache::Cache& cache, const Hash& name);
/// For the program `baker` alone.
void leave_shortcut(cache::Cache& cache, const Hash& name, Compiled compiled);

}  // namespace baker::glslc
