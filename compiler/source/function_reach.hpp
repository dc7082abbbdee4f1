// What the pruners for GLSL and for HLSL share: finding the functions that nothing names.
#pragma once

#include <array>
#include <utility>

#include "compiler/source/name_table.hpp"
#include "compiler/source/prune.hpp"

namespace baker::source {

/// 1 for an opening bracket, -1 for a closing one, and otherwise 0. Only punctuation starts with a bracket.
inline int nesting_change(const Token& token) {
  static constexpr std::array<int8_t, 256> by_first_character = [] {
    std::array<int8_t, 256> changes{};
    changes['('] = changes['['] = changes['{'] = 1;
    changes[')'] = changes[']'] = changes['}'] = -1;
    return changes;
  }();
  return by_first_character[static_cast<uint8_t>(*token.start)];
}

/// A source's function definitions, and which of them have been reached. Overloads are reached together.
class FunctionReach {
 public:
  struct Function {
    Tokens tokens;
    const Token* name;
    uint32_t earlier_overload;  ///< Counted from 1; 0 for none.
  };

  /// All functions are added, in the source's order, before any is reached.
  void add(Tokens definition, const Token& name) {
    uint32_t& last_overload = names_[name].last_overload;
    functions_.push_back({definition, &name, last_overload});
    last_overload = static_cast<uint32_t>(functions_.size());
  }

  /// Does nothing unless the token names a function that has not been reached yet.
  void reach(const Token& token) {
    Name* name = names_.find(token);
    if (!name || std::exchange(name->is_reached, true)) return;
    for (uint32_t number = name->last_overload; number; number = functions_[number - 1].earlier_overload)
      pending_.push_back(functions_[number - 1].tokens);
  }

  /// Calls `visit` for each token of the newly reached functions, and of those that it reaches in turn.
  void visit_reached(const auto& visit) {
    while (!pending_.empty()) {
      const Tokens function = pending_.back();
      pending_.pop_back();
      for (const Token& token : function) visit(token);
    }
  }

  std::span<const Function> functions() const { return functions_; }
  bool is_reached(const Function& function) { return names_.find(*function.name)->is_reached; }

  /// As positions in `source`, which holds all the definitions.
  std::vector<TokenRange> unreached(Tokens source) {
    std::vector<TokenRange> ranges;
    for (const Function& function : functions_) {
      if (is_reached(function)) continue;
      const auto begin = static_cast<uint32_t>(function.tokens.data() - source.data());
      ranges.push_back({begin, begin + static_cast<uint32_t>(function.tokens.size())});
    }
    return ranges;
  }

 private:
  struct Name {
    uint32_t last_overload = 0;  ///< Counted from 1; 0 for none.
    bool is_reached = false;
  };

  std::vector<Function> functions_;
  std::vector<Tokens> pending_;  ///< Reached, and not visited yet.
  NameTable<Name> names_;
};

}  // namespace baker::source
