// A lossless recoding of SPIR-V under which permutations look alike to a compressor. docs/packs.md has the
// format. It is frozen, since exports and packs hold it; integrations/client has a second decoder.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace baker {

/// Empty unless the bytes are a header and whole instructions, whether known or not.
std::optional<std::string> encode_spirv(std::string_view binary);

/// Empty for bytes that `encode_spirv` cannot have given. The result is at most four times as large.
std::optional<std::string> decode_spirv(std::string_view coded);

}  // namespace baker
