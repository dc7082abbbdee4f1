// From the words of manifests and shaders to identifiers and string literals that are safe in C and C++.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace baker::output {

/// "post/blur.frag" gives "post_blur_frag". It is never empty, a keyword, or led by a digit.
std::string snake_case(std::string_view text);
/// The same for a part that follows a prefix, and so may be a keyword or start with a digit.
std::string snake_case_part(std::string_view text);
std::string upper_case(std::string identifier);
/// "post_blur_frag" gives "PostBlurFrag".
std::string camel_case(std::string_view identifier);

/// The identifier, with an underscore added if a namespace cannot have that name.
std::string namespace_name(const std::string& name);
/// False for a name that starts with a digit, or that the standard headers or the client library have taken.
bool is_declarable(std::string_view identifier);

/// Keeps a shader's own spelling where C and C++ allow it: "viewProj" stays, "$Globals" gives "Globals", and
/// "near" gives "near_". A name without a letter or a digit gives `fallback`.
std::string source_identifier(std::string_view text, std::string_view fallback);

/// Keeps the identifiers of one scope distinct.
class NameScope {
 public:
  /// Returns the identifier, with "_2", "_3" and so on added if it has been claimed before.
  std::string claim(const std::string& identifier);

 private:
  std::set<std::string> taken_;
};

std::string string_literal(std::string_view text);

}  // namespace baker::output
