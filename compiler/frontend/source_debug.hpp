#pragma once

#include <span>

#include "compiler/backend.hpp"
#include "compiler/source/source_text.hpp"

namespace baker {

/// glslang sees only preprocessed text, and embeds that. This puts the files as the user wrote them in its
/// place, one `OpSource` each, so that a debugger's lines match. `module` is glslang's own output.
Words with_original_sources(std::span<const uint32_t> module, std::span<const OriginalFile> files);

}  // namespace baker
