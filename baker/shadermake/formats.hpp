// The names and the contents of ShaderMake's outputs.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace baker::shadermake {

/// A permutation's macros as written, sorted and joined by spaces. Its file's name and its header's comment
/// come from this.
std::string key_of(std::vector<std::string> defines);
/// The same as ShaderMake's reader builds it: sorted by name alone, and each with a value.
std::string blob_key_of(std::span<const std::string> defines);

/// As "_1B4AF926", or nothing for an empty key.
std::string hash_suffix(const std::string& key);

inline constexpr std::string_view blob_signature = "NVSP";
void append_to_blob(std::string& blob, std::string_view key, std::string_view code);

/// A C array that is named after the file's `stem`. `platform` is "dxil" or "spirv".
std::string header_text(std::string stem, std::string_view platform, std::string_view key,
                        std::string_view bytes);

}  // namespace baker::shadermake
