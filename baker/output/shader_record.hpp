// Makes the record of a shader that has been through the engine, and so decides which of its files stay.
#pragma once

#include "baker/output/artifact_writer.hpp"
#include "baker/output/index.hpp"

namespace baker::output {

/// What was known of a shader when the bake began. The record is lost with the cache, and the index is not.
struct PreviousBake {
  const ShaderRecord* record = nullptr;
  const IndexShader* index = nullptr;
  bool have_sources_changed = false;  ///< False if that is unknown.
};

/// A permutation that an interrupt or a failing machine left without a result keeps its files, unless they
/// are known to be stale.
ShaderRecord record_of(const std::vector<engine::Selection>& selections, size_t selection, FrontEndFlag flag,
                       engine::ShaderReport report, bool was_cancelled, const PreviousBake& before,
                       ArtifactWriter& writer);

IndexShader index_entry(const config::Project& project, const config::Shader& shader,
                        const ShaderRecord& record);

}  // namespace baker::output
