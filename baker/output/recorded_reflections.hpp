// The reflections of a finished bake. Its record has their hashes, whether or not they were written as files.
#pragma once

#include "baker/output/bake_record.hpp"
#include "baker/output/block_layouts.hpp"

namespace baker::output {

/// Every permutation of `shaders` must have been baked. Each distinct reflection of a shader is loaded once.
Result<std::vector<ReflectedPermutations>> recorded_reflections(engine::Engine& engine,
                                                                const config::Project& project,
                                                                const std::vector<engine::Selection>& shaders,
                                                                BakeRecord& record);

/// Changes whenever the reflection of a permutation does.
Hash reflections_hash(const BakeRecord& record);

}  // namespace baker::output
