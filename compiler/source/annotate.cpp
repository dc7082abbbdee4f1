#include "compiler/source/annotate.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/source/glslang_errors.hpp"
#include "compiler/source/line_map.hpp"
#include "support/spelling.hpp"

namespace baker::source {
namespace {

/// Of a longer chain of macros, the two ends are shown.
constexpr size_t max_macro_notes = 6;

/// Each suggestion is a search among all names.
constexpr size_t max_suggestions = 20;

constexpr std::string_view silent_in_macros[] = {"[-Wparentheses-equality]",
                                                 "[-Wunused-value]",
                                                 "[-Wself-assign]",
                                                 "[-Wtautological-compare]",
                                                 "[-Wconstant-logical-operand]",
                                                 "[-Wlogical-op-parentheses]",
                                                 "[-Wbitwise-op-parentheses]",
                                                 "[-Wempty-body]"};

enum class Caret : uint8_t { on_text, after_text };

/// Nothing for a name that is spelt right, but is out of scope or is a macro without its arguments.
std::string suggest_other(std::string_view name, const std::vector<std::string_view>& known) {
  return std::ranges::count(known, name) != 0 ? "" : suggest(name, known);
}

class Quoter {
 public:
  explicit Quoter(std::span<const SourceFile* const> files) : files_(files) {}

  const LineMap& lines_of(const LexedFile& lexed) { return maps_.try_emplace(&lexed, lexed).first->second; }

  /// By the diagnostic's own file and line. It quotes only a file that the shader has read, and none in which
  /// `#line` may have renumbered the lines.
  AnnotatedDiagnostic quote_by_name(const Diagnostic& diagnostic) {
    const auto [known, is_new] = by_name_.try_emplace(diagnostic.file);
    if (is_new) known->second = find(diagnostic.file);
    const std::optional<std::string_view> line =
        known->second ? known->second->line(diagnostic.line) : std::nullopt;
    if (!line) return {diagnostic};
    const size_t start = diagnostic.column - size_t{1};
    const size_t size =
        diagnostic.column != 0 && start < line->size() ? lex_token(line->substr(start)).size : 0;
    return {diagnostic, {.excerpt = make_excerpt(*line, diagnostic.column, size)}};
  }

 private:
  const LineMap* find(const Path& name) {
    for (const SourceFile* file : files_) {
      if (file->lexed == nullptr || Path(file->name).normal() != name.normal()) continue;
      const bool renumbers = std::ranges::count(file->lexed->segments, LineKind::line, &Segment::kind) != 0;
      return renumbers ? nullptr : &lines_of(*file->lexed);
    }
    return nullptr;
  }

  std::span<const SourceFile* const> files_;
  std::map<const LexedFile*, LineMap> maps_;
  std::map<std::string, const LineMap*> by_name_;
};

class Annotator {
 public:
  explicit Annotator(const Translation& translation)
      : tokens_(translation.tokens),
        names_(translation.context.names),
        macros_(translation.macros),
        provenance_(*translation.context.provenance),
        quoter_(translation.files_read) {}

  AnnotatedDiagnostic from_preprocessor(Diagnostic diagnostic, const Culprit& culprit) {
    diagnostic.message += culprit.hint;
    AnnotatedDiagnostic result = at(std::move(diagnostic), culprit.text, Caret::on_text);
    if (!culprit.definition.empty()) {
      const std::optional<FileRange> range = provenance_.trace(culprit.definition).range;
      result.annotation.notes.push_back(
          note_at(range, Caret::on_text,
                  fmt::format("macro {} is defined {}", quote(culprit.definition),
                              range ? "here" : "outside the source")));
    }
    return result;
  }

  AnnotatedDiagnostic from_glslang(PlacedDiagnostic placed) {
    auto& [diagnostic, token, is_exact, is_unknown_name] = placed;
    if (is_unknown_name) diagnostic.message += suggest_earlier_name(*token);
    if (is_exact) return at(diagnostic, tokens_[*token].text(), Caret::on_text);
    const std::optional<FileRange> range =
        token ? provenance_.trace(tokens_[*token].text()).range : std::nullopt;
    if (!range) return quoter_.quote_by_name(diagnostic);
    AnnotatedDiagnostic result{diagnostic, {.included_from = include_chain(range->visit)}};
    if (const auto line =
            quoter_.lines_of(*range->visit.lexed).line(diagnostic.line - range->visit.line_offset))
      result.annotation.excerpt = make_excerpt(*line, 0, 0);
    return result;
  }

  AnnotatedDiagnostic from_dxc(Diagnostic diagnostic) {
    const uint32_t token = std::exchange(diagnostic.token, 0);
    return token != 0 ? at(std::move(diagnostic), token_at(token - 1).text(), Caret::on_text)
                      : quoter_.quote_by_name(diagnostic);
  }

  /// dxc keeps some warnings to itself when the code is from a macro, which it cannot tell in our output.
  bool is_unwanted_in_macro(const Diagnostic& diagnostic) const {
    const auto is_named = [&](std::string_view flag) { return diagnostic.message.ends_with(flag); };
    return diagnostic.severity == Severity::warning && diagnostic.token != 0 &&
           std::ranges::any_of(silent_in_macros, is_named) &&
           !provenance_.trace(token_at(diagnostic.token - 1).text()).macros.empty();
  }

  AnnotatedDiagnostic from_native(glsl::SourceError error) {
    // An unexpected token in a macro is out of sight, so show the token and not the gap before it.
    if (error.is_after_token && starts_macro_within_line(error.token + size_t{1})) {
      ++error.token;
      error.is_after_token = false;
    }
    const Token& token = token_at(error.token);
    const bool is_after = error.is_after_token || error.token >= tokens_.size();
    const std::string hint = error.lacks_suggestion ? suggest_other(token.text(), macros_.names()) : "";
    AnnotatedDiagnostic result =
        at({.file = names_[token.file], .line = token.line, .message = error.message + hint}, token.text(),
           is_after ? Caret::after_text : Caret::on_text);
    if (const std::optional<MacroStep> macro = macro_ending_in_semicolon(error.token)) {
      result.annotation.notes.push_back(
          note_at(provenance_.trace(macro->text).range, Caret::on_text,
                  fmt::format("macro {} ends with a ';'", quote(macro->macro))));
    }
    for (const auto& [position, message] : error.notes) {
      const TokenTrail trail = position ? provenance_.trace(token_at(*position).text()) : TokenTrail();
      result.annotation.notes.push_back(note_at(trail.range, Caret::on_text, message));
    }
    return result;
  }

 private:
  /// glslang does not say what is in scope, so any macro and any name that was declared before may be meant.
  std::string suggest_earlier_name(size_t position) {
    if (++suggestions_ > max_suggestions) return {};
    std::set<std::string_view> known;
    for (size_t at = 0; at < position; ++at) {
      if (seems_declared(tokens_, at)) known.insert(tokens_[at].text());
    }
    if (position == 0 || !tokens_[position - 1].is('.')) {
      for (const std::string_view name : macros_.names()) known.insert(name);
    }
    return suggest_other(tokens_[position].text(), std::vector(known.begin(), known.end()));
  }

  bool starts_macro_within_line(size_t position) const {
    if (position >= tokens_.size()) return false;
    const Token& before = tokens_[position - 1];
    const Token& token = tokens_[position];
    return before.line == token.line && before.file == token.file &&
           provenance_.trace(before.text()).macros.empty() && !provenance_.trace(token.text()).macros.empty();
  }

  /// As in `#define PI 3.14;`, where an operator follows the macro.
  std::optional<MacroStep> macro_ending_in_semicolon(size_t position) const {
    if (position == 0 || position >= tokens_.size() || tokens_[position].kind != TokenKind::punctuation ||
        !tokens_[position - 1].is(';'))
      return std::nullopt;
    const std::vector<MacroStep> macros = provenance_.trace(tokens_[position - 1].text()).macros;
    return !macros.empty() && macros.back().ends_body ? std::optional(macros.back()) : std::nullopt;
  }

  /// The end of the input stands at the last token.
  const Token& token_at(size_t position) const { return tokens_[std::min(position, tokens_.size() - 1)]; }

  /// As in clang, text from a macro's body is reported at the call, and a note shows it in the definition.
  AnnotatedDiagnostic at(Diagnostic diagnostic, std::string_view text, Caret caret) {
    const auto [range, macros] = provenance_.trace(text);
    if (!range) return quoter_.quote_by_name(diagnostic);
    DiagnosticNote place =
        note_at(range, std::ranges::all_of(macros, &MacroStep::ends_body) ? caret : Caret::on_text, {});
    diagnostic.file = std::move(place.file);
    diagnostic.line = place.line;
    diagnostic.column = place.column;
    return {std::move(diagnostic),
            {std::move(place.excerpt), include_chain(range->visit), macro_notes(macros, caret)}};
  }

  std::vector<DiagnosticNote> macro_notes(std::span<const MacroStep> steps, Caret caret) {
    std::vector<DiagnosticNote> notes;
    for (size_t index = 0; index < steps.size(); ++index) {
      if (index == max_macro_notes / 2 && steps.size() > max_macro_notes + 1) {
        notes.push_back(
            {.message = fmt::format("expanded from {} more macros", steps.size() - max_macro_notes)});
        index = steps.size() - max_macro_notes / 2;
      }
      const MacroStep& step = steps[index];
      const std::optional<FileRange> range = provenance_.trace(step.text).range;
      std::string message = "expanded from macro " + quote(step.macro);
      if (!range) message += ", which is defined outside the source";
      notes.push_back(note_at(range, index + 1 == steps.size() ? caret : Caret::on_text, std::move(message)));
    }
    return notes;
  }

  std::vector<IncludeSite> include_chain(const FileVisit& innermost) {
    std::vector<IncludeSite> chain;
    for (auto range = provenance_.trace(innermost.included_by).range; range;
         range = provenance_.trace(range->visit.included_by).range) {
      const auto [line, column] = quoter_.lines_of(*range->visit.lexed).locate(range->text.data());
      chain.push_back({names_[range->visit.name], line + range->visit.line_offset, column});
    }
    return chain;
  }

  /// The file and line are those that `#line` gives, and the excerpt is the text that was read.
  DiagnosticNote note_at(const std::optional<FileRange>& range, Caret caret, std::string message) {
    if (!range) return {.message = std::move(message)};
    const auto& [visit, text] = *range;
    const LineMap& lines = quoter_.lines_of(*visit.lexed);
    const bool is_after = caret == Caret::after_text;
    auto [line, column] = lines.locate(is_after ? &text.back() : text.data());
    if (is_after) ++column;
    return {names_[visit.name], line + visit.line_offset, column, std::move(message),
            make_excerpt(lines.line(line).value_or(""), column, is_after ? 0 : text.size())};
  }

  Tokens tokens_;
  const std::vector<std::string>& names_;
  const MacroTable& macros_;
  const Provenance& provenance_;
  Quoter quoter_;
  size_t suggestions_ = 0;
};

/// glslang has the last word on each part of a shader too. An error in a statement that it has read past is a
/// bug of the native front end's, and must not hide the real one.
std::span<const glsl::SourceError> confirmed(std::span<const glsl::SourceError> errors,
                                             std::span<const Diagnostic> diagnostics,
                                             const Translation& translation) {
  const Tokens tokens = translation.tokens;
  if (errors.empty() || tokens.empty()) return {};
  const std::optional<size_t> known_start = start_of_glslang_errors(diagnostics, tokens, translation.context);
  if (!known_start && errors.front().is_guess) return {};
  const size_t start = known_start.value_or(0);
  const auto is_accepted = [&](const glsl::SourceError& error) {
    // glslang finds that something is missing at the token after it.
    const size_t at = size_t{error.token} + (error.is_after_token ? 1 : 0);
    return at < start && std::ranges::any_of(tokens.subspan(at, start - at), ends_statement);
  };
  return std::ranges::all_of(errors, is_accepted) ? std::span<const glsl::SourceError>() : errors;
}

std::vector<AnnotatedDiagnostic> annotate_for_dxc(const Translation& translation,
                                                  std::span<const Diagnostic> diagnostics) {
  Annotator annotator(translation);
  std::vector<AnnotatedDiagnostic> annotated;
  bool is_dropping = false;  // A note shares the fate of the message before it.
  for (const Diagnostic& each : diagnostics) {
    if (each.severity != Severity::note) is_dropping = annotator.is_unwanted_in_macro(each);
    if (is_dropping) continue;
    const Culprit* culprit = translation.context.provenance->culprit_of(each);
    annotated.push_back(culprit ? annotator.from_preprocessor(each, *culprit) : annotator.from_dxc(each));
  }
  return annotated;
}

}  // namespace

std::vector<AnnotatedDiagnostic> annotate(const Translation& translation,
                                          std::span<const Diagnostic> diagnostics,
                                          std::span<const glsl::SourceError> native_errors) {
  if (translation.context.is_dxc) return annotate_for_dxc(translation, diagnostics);
  native_errors = confirmed(native_errors, diagnostics, translation);
  const bool is_guess = !native_errors.empty() && native_errors.front().is_guess;
  const size_t read_up_to = native_errors.empty() ? SIZE_MAX : native_errors.back().read_up_to;
  Annotator annotator(translation);
  std::vector<AnnotatedDiagnostic> annotated, unread;
  std::vector<Diagnostic> of_glslang;
  for (const Diagnostic& each : diagnostics) {
    if (const Culprit* culprit = translation.context.provenance->culprit_of(each)) {
      annotated.push_back(annotator.from_preprocessor(each, *culprit));
    } else if (native_errors.empty() || is_guess || read_up_to < translation.tokens.size() ||
               each.severity != Severity::error) {
      of_glslang.push_back(each);
    }
  }
  for (const PlacedDiagnostic& each :
       place_glslang_diagnostics(of_glslang, translation.tokens, translation.context)) {
    if (native_errors.empty() || each.diagnostic.severity != Severity::error) {
      annotated.push_back(annotator.from_glslang(each));
    } else if (is_guess) {
      // The native front end has read no further than its guess, so glslang's later errors stay.
      annotated.push_back(annotator.from_native(std::exchange(native_errors, {}).front()));
    } else if (each.token.value_or(0) >= read_up_to) {
      unread.push_back(annotator.from_glslang(each));
    }
  }
  for (const glsl::SourceError& each : native_errors) annotated.push_back(annotator.from_native(each));
  std::ranges::move(unread, std::back_inserter(annotated));
  return annotated;
}

std::vector<AnnotatedDiagnostic> quote_lines(std::span<const SourceFile* const> files,
                                             std::span<const Diagnostic> diagnostics) {
  Quoter quoter(files);
  std::vector<AnnotatedDiagnostic> annotated;
  for (const Diagnostic& each : diagnostics) annotated.push_back(quoter.quote_by_name(each));
  return annotated;
}

}  // namespace baker::source
