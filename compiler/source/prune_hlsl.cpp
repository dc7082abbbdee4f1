// Unless it compiles a library, dxc generates code only for what the entry point calls, and takes bindings
// and layouts from the global declarations alone. So a function that no remaining token names leaves the
// binary alone. The exceptions are a pragma in its body, and a patch-constant function, which a string names.
//
// Overloads share a name and so a fate, whatever their namespaces. Methods, operators, and text that does not
// look like a plain function definition count as global declarations. Linear in the tokens.
#include "compiler/source/prune_hlsl.hpp"

#include <algorithm>

#include "compiler/source/function_reach.hpp"
#include "compiler/source/lexer.hpp"

namespace baker::source {
namespace {

/// A head with one of these outside its brackets is not that of a function that may go.
constexpr std::string_view other_heads[] = {"=",      "struct",   "class",     "interface",    "enum",
                                            "union",  "cbuffer",  "tbuffer",   "typedef",      "operator",
                                            "export", "register", "technique", "sampler_state"};

/// The name in `head`, if that is attributes, a return type, a name, parameters and perhaps a semantic.
const Token* function_name(Tokens head) {
  if (head.size() > 2 && head[head.size() - 2].is(':')) head = head.first(head.size() - 2);
  if (head.empty() || !head.back().is(')')) return nullptr;
  const Token* name = nullptr;
  int depth = 0;
  for (size_t at = 0; at < head.size(); ++at) {
    const Token& token = head[at];
    if (depth == 0 && (name != nullptr || std::ranges::count(other_heads, token.text()) != 0)) return nullptr;
    if (depth == 0 && token.is('(')) {
      const bool follows_type = at >= 2 && (head[at - 2].is_identifier() || head[at - 2].is('>'));
      if (!follows_type || !head[at - 1].is_identifier()) return nullptr;
      name = &head[at - 1];
    }
    depth += nesting_change(token);
  }
  return name;
}

class HlslPruner {
 public:
  explicit HlslPruner(Tokens tokens) : tokens_(tokens) {}

  std::vector<TokenRange> find_dead(const Token& entry) {
    if (!split()) return {};
    const auto reach_named = [&](const Token& token) {
      const bool may_be_name = token.kind == TokenKind::string && token.size > 2;
      reach_.reach(may_be_name ? lex_token(token.text().substr(1, token.size - 2)) : token);
    };
    reach_.reach(entry);
    for (const Tokens item : always_kept_) std::ranges::for_each(item, reach_named);
    reach_.visit_reached(reach_named);
    return reach_.unreached(tokens_);
  }

 private:
  /// Sorts the tokens, inside namespaces too, into functions and declarations. Says whether their brackets
  /// balance.
  bool split() {
    size_t start = 0;
    int depth = 0, namespaces = 0;
    const Token* name = nullptr;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      const bool opens_body = depth == 0 && token.is('{');
      const bool opens_namespace = opens_body && tokens_[start].is("namespace");
      const bool closes_namespace = at == start && token.is('}');
      if (opens_namespace || closes_namespace || (at == start && token.kind == TokenKind::directive)) {
        namespaces += nesting_change(token);
        start = at + 1;
        continue;
      }
      if (opens_body) name = function_name(tokens_.subspan(start, at - start));
      depth += nesting_change(token);
      if (depth < 0 || namespaces < 0) return false;
      if (depth > 0 || !(token.is(';') || token.is('}'))) continue;
      add(tokens_.subspan(start, at + 1 - start), std::exchange(name, nullptr));
      start = at + 1;
    }
    return start == tokens_.size() && namespaces == 0;
  }

  void add(Tokens item, const Token* function) {
    const auto is_pragma = [](const Token& token) {
      return token.kind == TokenKind::directive || token.is("_Pragma");
    };
    if (!function || std::ranges::any_of(item, is_pragma)) return always_kept_.push_back(item);
    reach_.add(item, *function);
  }

  Tokens tokens_;
  std::vector<Tokens> always_kept_;  ///< Declarations, and functions with a pragma.
  FunctionReach reach_;
};

}  // namespace

std::vector<TokenRange> find_dead_hlsl_functions(Tokens tokens, std::string_view entry) {
  return entry.empty() ? std::vector<TokenRange>() : HlslPruner(tokens).find_dead(lex_token(entry));
}

}  // namespace baker::source
