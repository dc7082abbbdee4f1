// What a bake of one shader leaves on record.
#pragma once

#include "baker/output/binary_files.hpp"

namespace baker::output {

/// `position` counts the permutations of the whole bake, and is moved past this shader's.
ShaderRecord record_of(const engine::Selection& selection, engine::ShaderReport report,
                       const ShaderRecord& before, BinaryWriter& writer, size_t& position);

}  // namespace baker::output
