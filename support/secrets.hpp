// Making a secret, and leaving it where only this user can read it.
#pragma once

#include <string>
#include <string_view>

#include "support/result.hpp"

namespace baker {

/// 128 random bits from the system, as 32 hexadecimal digits.
Result<std::string> random_token();

/// Takes the same time wherever the two differ.
bool equals_secret(std::string_view given, std::string_view secret);

/// As `replace_file`, and the file is unreadable to other users from its first moment.
Result<void> replace_private_file(const std::string& path, std::string_view content);

}  // namespace baker
