// glslang drops uncalled functions too, but only after parsing them, and parsing has effects on the rest
// of the module. So a function stays if it is mentioned by one that stays or by a global declaration, or if
// it holds anything that is known to have such an effect. Overloads share a name and so a fate. Text that
// does not look like a plain function definition counts as a global declaration. Linear in the tokens.
#include "compiler/source/prune.hpp"

#include <algorithm>
#include <variant>

#include "compiler/source/function_reach.hpp"
#include "compiler/source/lexer.hpp"

namespace baker::source {
namespace {

// Built-in variables size arrays, join the interface or set execution modes. A variable of a cooperative,
// tensor or long vector type switches the memory model or the storage class of buffers. The rest declare
// capabilities, modes or requirements.
constexpr std::string_view effectful_prefixes[] = {
    "gl_",        "coop",       "fcoop",     "icoop",           "ucoop",
    "tensor",     "vector",     "spirv_",    "layout",          "invariant",
    "subroutine", "EmitStream", "EndStream", "beginInvocation", "endInvocation"};

// Plain inputs, which leave no trace unless live code reads them.
constexpr std::string_view harmless_built_ins[] = {
    "gl_FragCoord",     "gl_FrontFacing",        "gl_PointCoord",        "gl_VertexIndex",
    "gl_InstanceIndex", "gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_LocalInvocationIndex",
    "gl_WorkGroupID",   "gl_NumWorkGroups"};

/// Whether a function could have an effect without mentioning anything that gives it away. `precise` spreads
/// through every assignment to a global, and any use of a coherent reference switches the memory model.
bool has_hidden_effects(Tokens tokens) {
  const uint32_t precise = lex_token("precise").hash;
  const uint32_t buffer_reference = lex_token("buffer_reference").hash;
  bool references = false;
  for (const Token& token : tokens) {
    if (token.hash == precise && token.is("precise")) return true;
    if (token.hash == buffer_reference && token.is("buffer_reference")) references = true;
    if (token.kind == TokenKind::directive && token.text().starts_with("#extension GL_ARB_bindless_texture"))
      return true;
  }
  return references && std::ranges::any_of(tokens, [](const Token& token) {
           return token.text().ends_with("coherent") || token.is("nonprivate");
         });
}

bool is_precision(const Token& token) { return token.is("highp") || token.is("mediump") || token.is("lowp"); }

class Pruner {
 public:
  explicit Pruner(Tokens tokens) : tokens_(tokens) {}

  std::vector<TokenRange> find_dead() {
    if (has_hidden_effects(tokens_) || !split()) return {};
    for (const Tokens declaration : declarations_) {
      note_unsized_arrays(declaration);
      const Token* declared =
          declaration.back().is(';') ? function_name(declaration.first(declaration.size() - 1)) : nullptr;
      for (const Token& token : declaration) {
        if (&token != declared) reach_.reach(token);
      }
    }
    reach_.reach(lex_token("main"));
    follow_calls();
    for (const FunctionReach::Function& function : reach_.functions()) {
      if (!reach_.is_reached(function) && has_effect(function.tokens)) reach_.reach(*function.name);
    }
    follow_calls();
    return reach_.unreached(tokens_);
  }

 private:
  /// Sorts the tokens into functions and declarations. Says whether their brackets balance.
  bool split() {
    size_t start = 0;
    int depth = 0;
    const Token* name = nullptr;
    for (size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      if (index == start && token.kind == TokenKind::directive) ++start;
      if (depth == 0 && token.is('{')) name = function_name(tokens_.subspan(start, index - start));
      depth += nesting_change(token);
      if (depth < 0) return false;
      if (depth > 0 || !(token.is(';') || (name && token.is('}')))) continue;
      add(tokens_.subspan(start, index + 1 - start), std::exchange(name, nullptr));
      start = index + 1;
    }
    if (start < tokens_.size()) add(tokens_.subspan(start), nullptr);
    return depth == 0;
  }

  void add(Tokens item, const Token* function) {
    if (!function) return declarations_.push_back(item);
    reach_.add(item, *function);
  }

  /// The name in `head`, if that is exactly a return type, a name and a list of parameters.
  static const Token* function_name(Tokens head) {
    if (head.size() < 4 || !head[0].is_identifier() || !head.back().is(')')) return nullptr;
    int depth = 0;
    int words = 0;  // A third is a stray one, which must reach the front end to be reported.
    for (size_t index = 0; index < head.size(); ++index) {
      const Token& token = head[index];
      if (depth == 0 && token.is('(')) {
        const bool ends_head = closing(head, index) + 1 == head.size();
        return ends_head && words == 2 && head[index - 1].is_identifier() ? &head[index - 1] : nullptr;
      }
      if (depth == 0 && !token.is_identifier() && !token.is('[')) return nullptr;
      words += depth == 0 && token.is_identifier() && !is_precision(token);
      depth += nesting_change(token);
    }
    return nullptr;
  }

  /// The index of the bracket that closes the one at `index`.
  static size_t closing(Tokens tokens, size_t index) {
    for (int depth = 0; index < tokens.size() && (depth += nesting_change(tokens[index])) > 0;) ++index;
    return index;
  }

  /// Any index into an array that is declared with `[]` helps to decide its length.
  void note_unsized_arrays(Tokens declaration) {
    bool in_buffer = false;
    size_t start = 0;
    for (size_t index = 0; index < declaration.size(); ++index) {
      const Token& token = declaration[index];
      in_buffer |= token.is("buffer");
      if (token.is('{') || token.is('}')) start = index + 1;
      if (!token.is(';')) continue;
      const Tokens statement = declaration.subspan(start, index + 1 - start);
      start = index + 1;
      // The last member of a storage buffer has its length at run time.
      const bool ends_buffer = in_buffer && start < declaration.size() && declaration[start].is('}');
      const auto is_comma = [](const Token& t) { return t.is(','); };
      if (!ends_buffer || std::ranges::any_of(statement, is_comma)) note_unsized_declarators(statement);
    }
  }

  /// `statement` ends in its `;`. The `[]` may follow the type, so every name that has no initializer counts.
  void note_unsized_declarators(Tokens statement) {
    const auto is_empty_brackets = [](const Token& a, const Token& b) { return a.is('[') && b.is(']'); };
    if (std::ranges::adjacent_find(statement, is_empty_brackets) == statement.end()) return;
    for (size_t index = 0; index < statement.size(); ++index) {
      if (!statement[index].is_identifier()) continue;
      size_t next = index + 1;
      while (next < statement.size() && statement[next].is('[')) next = closing(statement, next) + 1;
      const bool initialized_or_type = next < statement.size() && !statement[next].is(';') &&
                                       !statement[next].is(',') &&
                                       statement[next].kind != TokenKind::directive;
      if (!initialized_or_type) unsized_arrays_[statement[index]] = {};
    }
  }

  bool has_effect(Tokens function) {
    return std::ranges::any_of(function, [&](const Token& token) {
      return token.effectful || token.kind == TokenKind::directive || unsized_arrays_.find(token) != nullptr;
    });
  }

  void follow_calls() {
    reach_.visit_reached([&](const Token& token) { reach_.reach(token); });
  }

  Tokens tokens_;
  std::vector<Tokens> declarations_;
  FunctionReach reach_;
  NameTable<std::monostate> unsized_arrays_;
};

}  // namespace

std::vector<TokenRange> find_dead_functions(Tokens tokens) { return Pruner(tokens).find_dead(); }

std::optional<TokenStream> without_dead_functions(const TokenStream& whole) {
  std::vector<Token> spelled, tokens;
  for (const std::string& text : whole.spellings) {
    spelled.push_back(text.starts_with('#') ? Token{.start = text.data(),
                                                    .size = static_cast<uint32_t>(text.size()),
                                                    .kind = TokenKind::directive}
                                            : lex_token(text));
  }
  for (uint32_t spelling : whole.tokens) tokens.push_back(spelled[spelling]);
  const std::vector<TokenRange> dead = find_dead_functions(tokens);
  if (dead.empty()) return std::nullopt;

  TokenStream pruned{.spellings = whole.spellings,
                     .files = whole.files,
                     .line_directive_sets_next = whole.line_directive_sets_next};
  auto next_dead = dead.begin();
  for (uint32_t at = 0; at < whole.tokens.size(); ++at) {
    if (next_dead != dead.end() && at == next_dead->begin) {
      at = (next_dead++)->end - 1;
      continue;
    }
    const TokenLine& place = whole.line_of(at);
    if (pruned.lines.empty() || pruned.lines.back().file != place.file ||
        pruned.lines.back().line != place.line)
      pruned.lines.push_back({static_cast<uint32_t>(pruned.tokens.size()), place.file, place.line});
    pruned.tokens.push_back(whole.tokens[at]);
  }
  return pruned;
}

void erase_ranges(std::vector<Token>& tokens, std::span<const TokenRange> ranges) {
  if (ranges.empty()) return;
  auto out = tokens.begin() + ranges[0].begin;
  for (size_t index = 0; index < ranges.size(); ++index) {
    const auto end = index + 1 < ranges.size() ? tokens.begin() + ranges[index + 1].begin : tokens.end();
    out = std::copy(tokens.begin() + ranges[index].end, end, out);
  }
  tokens.erase(out, tokens.end());
}

bool is_effectful(std::string_view identifier) {
  const auto is_prefix = [&](std::string_view prefix) {
    return identifier[0] == prefix[0] && identifier.starts_with(prefix);
  };
  return identifier.size() >= 3 && std::ranges::any_of(effectful_prefixes, is_prefix) &&
         std::ranges::count(harmless_built_ins, identifier) == 0;
}

}  // namespace baker::source
