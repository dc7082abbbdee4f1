// What the parts of one run of the preprocessor share.
#pragma once

#include <fmt/core.h>

#include <forward_list>
#include <string>
#include <vector>

#include "compiler/source/provenance.hpp"
#include "support/diagnostic.hpp"

namespace baker::source {

inline constexpr uint32_t max_nesting = 200;     ///< Of includes, of macro calls, and within an `#if`.
inline constexpr size_t max_tokens = 4'000'000;  ///< Read from files and macros, in one permutation.
inline constexpr size_t max_token_size = 1024;   ///< glslang's limit.
inline constexpr size_t max_expanded_bytes = size_t{128} << 20;

/// Ends a run at its first error. It never leaves the source stage.
struct Stop {
  /// Whether dxc would refuse the source too. After any other stop, dxc's own preprocessor decides.
  bool is_certain = false;
};

class Context {
 public:
  /// Messages keep glslang's form, `'subject' : reason`, since build scripts search for its words.
  Diagnostic diagnostic(Severity severity, std::string_view subject, std::string_view reason) const {
    return {severity, names[file], line, 0, fmt::format("'{}' : {}", subject, reason)};
  }
  void add(Diagnostic added, Culprit culprit) {
    if (provenance) provenance->blame(added, std::move(culprit));
    diagnostics.push_back(std::move(added));
  }
  void warn(std::string_view subject, std::string_view reason, Culprit culprit = {}) {
    add(diagnostic(Severity::warning, subject, reason), std::move(culprit));
  }
  [[noreturn]] void stop(std::string_view subject, std::string_view reason, Culprit culprit = {}) {
    add(diagnostic(Severity::error, subject, reason), std::move(culprit));
    throw Stop{};
  }

  [[noreturn]] void stop_for_certain(std::string_view subject, std::string_view reason,
                                     Culprit culprit = {}) {
    add(diagnostic(Severity::error, subject, reason), std::move(culprit));
    throw Stop{.is_certain = true};
  }
  /// Gives one of the warnings of dxc's preprocessor, in its words. `name` is as in its flag `-Wname`.
  void warn_as_dxc(std::string_view name, std::string_view message, Culprit culprit) {
    for (const std::string_view word : {name, {"everything"}, {"no-warnings"}, {"-WX"}}) {
      if (warning_controls.contains(word)) stop(name, "a flag or a pragma controls this warning");
    }
    add({Severity::warning, names[file], line, 0, fmt::format("{} [-W{}]", message, name)},
        std::move(culprit));
  }

  void move_to(uint32_t physical_line) { line = physical_line + line_offset; }

  void spend(size_t tokens) {
    spent_ += tokens;
    if (spent_ > max_tokens) {
      stop_for_certain("preprocessor",
                       fmt::format("includes and macros expand past the limit of {} tokens", max_tokens));
    }
  }

  /// For the text of a token that no file holds.
  std::string_view keep(std::string text) { return texts_.emplace_front(std::move(text)); }
  const LexedFile& keep_lexed(std::string_view text) { return lexed_.emplace_front(text); }
  /// The same, for text that messages are to show at `source`.
  std::string_view keep(std::string text, std::string_view source) {
    const std::string_view kept = keep(std::move(text));
    if (provenance) provenance->derive(kept, source);
    return kept;
  }
  Token number(uint32_t value, const Token& source) {
    return lex_token(keep(std::to_string(value), source.text()));
  }

  /// The text of the tokens, for a message to underline.
  std::string_view text_of(Tokens tokens) const {
    return provenance && !tokens.empty() ? provenance->join(tokens.front().text(), tokens.back().text())
                                         : std::string_view();
  }

  Provenance* provenance = nullptr;  ///< Null unless the run is made to annotate diagnostics.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> names;  ///< Of files, as messages give them.

  // The current place, with `#line` applied.
  uint16_t file = 0;
  uint32_t line = 0;
  uint32_t line_offset = 0;    ///< From the physical line; it wraps around.
  uint32_t source_number = 0;  ///< The value of `__FILE__`.

  uint32_t version = 110;
  bool is_hlsl = false;
  bool is_dxc = false;  ///< The rules are those of dxc's preprocessor, which is clang's, and not glslang's.
  /// glslang reads HLSL by fxc's rules, where those differ from C's.
  bool follows_fxc() const { return is_hlsl && !is_dxc; }
  std::string warning_controls;  ///< dxc's arguments, and the text of each `#pragma dxc` so far.
  std::string_view profile;      ///< As `#version` spells it.
  bool is_es() const { return profile == "es" || version == 100; }
  /// Before GLSL 3.30, `#line` numbers its own line and not the next.
  bool line_directive_sets_next() const { return is_es() || version >= 330; }

 private:
  std::forward_list<std::string> texts_;
  std::forward_list<LexedFile> lexed_;
  size_t spent_ = 0;
};

}  // namespace baker::source
