#include "compiler/backend.hpp"

std::vector<std::string_view> baker::lowering_names() { return {}; }
