// Preprocessed tokens as hashes and as text.
#pragma once

#include "compiler/source/context.hpp"
#include "support/hash.hpp"

namespace baker::source {

/// Of the spellings alone.
Hash hash_spellings(Tokens tokens);

/// Of each token's file and line.
Hash hash_places(Tokens tokens, const Context& context);

/// Text that reads back as the same tokens in the same places. It depends on nothing but what the two
/// hashes cover.
std::string render(Tokens tokens, const Context& context);

/// A file's name as `render` writes it, and so as the front end knows it.
std::string quotable_name(std::string name);

}  // namespace baker::source
