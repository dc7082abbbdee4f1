#pragma once

#include <optional>

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// The first literal of a decoration, if the id or that member of it has the decoration.
inline std::optional<uint32_t> decoration_value(const Module& module, Id id, Decoration kind,
                                                uint32_t member = AppliedDecoration::whole) {
  const AppliedDecoration* decoration = module.find_decoration(id, kind, member);
  return decoration != nullptr ? std::optional(Literals(decoration->literals)[0]) : std::nullopt;
}

}  // namespace baker::ir
