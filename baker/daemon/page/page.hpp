// The live page: one static document that holds nothing about the project, so it may be sent without a token.
#pragma once

#include <string>
#include <string_view>

namespace baker::daemon {

// The document, with its style and script inline and marked with `nonce`, which must need no escaping in an
// attribute.
std::string page_html(std::string_view nonce);

}  // namespace baker::daemon
