#include "compiler/source/glslang_errors.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "compiler/source/output.hpp"
#include "support/text.hpp"

namespace baker::source {
namespace {

/// How a syntax error names punctuation. It names a keyword by its spelling in capitals.
constexpr std::pair<std::string_view, std::string_view> grammar_names[] = {
    {"LEFT_PAREN", "("}, {"RIGHT_PAREN", ")"}, {"LEFT_BRACKET", "["}, {"RIGHT_BRACKET", "]"},
    {"LEFT_BRACE", "{"}, {"RIGHT_BRACE", "}"}, {"LEFT_ANGLE", "<"},   {"RIGHT_ANGLE", ">"},
    {"DOT", "."},        {"COMMA", ","},       {"COLON", ":"},        {"SEMICOLON", ";"},
    {"EQUAL", "="},      {"BANG", "!"},        {"DASH", "-"},         {"PLUS", "+"},
    {"STAR", "*"},       {"SLASH", "/"},       {"PERCENT", "%"},      {"QUESTION", "?"}};

/// `'subject' : reason`. A message of another form is all reason.
struct Wording {
  explicit Wording(std::string_view message) : reason(message) {
    constexpr std::string_view separator = "' : ";
    const size_t end = message.find(separator);
    if (!message.starts_with('\'') || end == message.npos || end == 0) return;
    subject = message.substr(1, end - 1);
    reason = message.substr(end + separator.size());
  }

  bool is_about_unknown_name() const {
    return reason.starts_with("undeclared identifier") || reason.starts_with("unknown variable");
  }
  bool is_about_unknown_member() const { return reason.contains("no such field"); }
  bool is_about_member() const { return reason.contains("swizzle") || is_about_unknown_member(); }
  /// HLSL's parser reports each rule of its grammar that it gives up on, and the subject is what is missing.
  bool is_expectation() const { return reason.starts_with("Expected"); }
  bool only_gives_up() const { return is_expectation() || reason.starts_with("compilation terminated"); }

  /// The grammar's name for the token of a syntax error. Empty for any other message.
  std::string_view unexpected() const {
    constexpr std::string_view opening = "syntax error, unexpected ";
    const size_t start = reason.find(opening);
    if (start == reason.npos) return {};
    const std::string_view rest = reason.substr(start + opening.size());
    return rest.substr(0, rest.find(','));
  }

  std::string_view subject;
  std::string_view reason;
};

bool is_assignment(const Token& token) {
  return token.kind == TokenKind::punctuation && token.text().ends_with('=') && !token.is("==") &&
         !token.is("!=") && !token.is("<=") && !token.is(">=");
}

bool has_grammar_name(const Token& token, std::string_view name) {
  if (name == "IDENTIFIER") return token.is_identifier();
  if (name.ends_with("CONSTANT"))
    return token.kind == TokenKind::number || token.is("true") || token.is("false");
  if (token.is_identifier()) return equals_ignoring_case(token.text(), name);
  return std::ranges::count(grammar_names, std::pair(name, token.text())) != 0;
}

/// The end of an HLSL error gives a column in the preprocessed text, which the user never sees.
void drop_hlsl_column(Diagnostic& diagnostic) {
  const size_t start = diagnostic.message.find(fmt::format(" {}(", diagnostic.file));
  if (start != std::string::npos && diagnostic.message.ends_with("HLSL parsing failed."))
    diagnostic.message.erase(start);
}

class DiagnosticPlacer {
 public:
  DiagnosticPlacer(std::span<const Diagnostic> diagnostics, Tokens tokens, const Context& context)
      : tokens_(tokens) {
    std::vector<std::string> names;
    for (const std::string& name : context.names) names.push_back(quotable_name(name));
    for (const Diagnostic& each : diagnostics) {
      if (each.line != 0) lines_[each.line][each.file];
    }
    size_t statement = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      if (const auto files = lines_.find(token.line); files != lines_.end()) {
        const auto line = files->second.find(names[token.file]);
        if (line != files->second.end()) line->second.push_back(at);
      }
      statements_.push_back(statement);
      if (ends_statement(token)) ++statement;
    }
  }

  /// Empty for a follow-on error. Call it in the order in which glslang reported them.
  std::optional<PlacedDiagnostic> place(const Diagnostic& diagnostic) {
    const Wording wording(diagnostic.message);
    const std::vector<size_t> line = line_of(diagnostic, wording);
    const std::vector<size_t> suspects = suspects_on(line, wording);
    if (diagnostic.severity == Severity::error && follows_on(wording, suspects.empty() ? line : suspects))
      return std::nullopt;
    PlacedDiagnostic placed{diagnostic};
    drop_hlsl_column(placed.diagnostic);
    if (!line.empty()) placed.token = suspects.size() == 1 ? suspects.front() : line.front();
    placed.is_exact = suspects.size() == 1;
    placed.is_unknown_name =
        placed.is_exact && (wording.is_about_unknown_name() || wording.is_about_unknown_member());
    return placed;
  }

  std::optional<size_t> first_on_line_of(const Diagnostic& diagnostic) const {
    const std::vector<size_t> line = line_of(diagnostic, Wording(diagnostic.message));
    return line.empty() ? std::nullopt : std::optional(line.front());
  }

 private:
  /// After `#line`, a directive and code may have the same number. The message is about one or the other.
  std::vector<size_t> line_of(const Diagnostic& diagnostic, const Wording& wording) const {
    if (diagnostic.line == 0) return {};
    const std::vector<size_t>& all = lines_.at(diagnostic.line).at(diagnostic.file);
    std::vector<size_t> kept = all;
    std::erase_if(kept, [&](size_t at) {
      return (tokens_[at].kind == TokenKind::directive) != wording.subject.starts_with('#');
    });
    return kept.empty() ? all : kept;
  }

  bool is_subject(size_t at, const Wording& wording) const {
    const Token& token = tokens_[at];
    if (token.kind == TokenKind::directive) return true;  // It has its line to itself.
    if (const std::string_view name = wording.unexpected(); !name.empty())
      return has_grammar_name(token, name);
    if (wording.is_expectation()) return false;
    if (wording.subject == "assign") return is_assignment(token);
    if (!token.is(wording.subject)) return false;
    const bool is_member = at > 0 && tokens_[at - 1].is('.');
    return wording.is_about_member() ? is_member : !(is_member && wording.is_about_unknown_name());
  }

  /// Several remain if nothing tells them apart, since a caret in the wrong place is worse than none.
  std::vector<size_t> suspects_on(std::span<const size_t> line, const Wording& wording) const {
    std::vector<size_t> suspects;
    for (const size_t at : line) {
      if (is_subject(at, wording)) suspects.push_back(at);
    }
    if (suspects.size() < 2) return suspects;
    // The first use is the one that is reported, unless the line also declares the name in an inner scope.
    if (wording.is_about_unknown_name() &&
        std::ranges::none_of(suspects, [&](size_t at) { return seems_declared(tokens_, at); }))
      return {suspects.front()};
    if (suspects.size() == 2 && wording.reason.starts_with("redefinition")) return {suspects.back()};
    // A statement that runs into the next line has lost its semicolon.
    if (suspects.front() == line.front() && wording.reason.ends_with("SEMICOLON") && line.front() > 0 &&
        ends_operand(tokens_[line.front() - 1]) && !wording.unexpected().empty() &&
        tokens_[line.front()].is_identifier())
      return {line.front()};
    return suspects;
  }

  static bool ends_operand(const Token& token) {
    return token.is_identifier() || token.kind == TokenKind::number || token.is(')') || token.is(']');
  }

  /// An error follows on if its statement has one already, or uses a name that was reported as unknown.
  /// Another unknown name is always a mistake of its own. `suspects` are the tokens that it may be about.
  bool follows_on(const Wording& wording, std::span<const size_t> suspects) {
    const bool is_first = !std::exchange(has_error_, true);
    if (wording.only_gives_up()) return !is_first;
    if (suspects.empty()) return false;
    const size_t first = statements_[suspects.front()];
    const size_t last = statements_[suspects.back()];
    const auto spoiled = spoiled_.lower_bound(first);
    bool follows = spoiled != spoiled_.end() && *spoiled <= last;
    if (wording.is_about_unknown_name()) {
      follows = !reported_names_.emplace(wording.subject, first).second;
      if (unknown_names_.insert(wording.subject).second) spoil_uses(wording.subject, first);
    }
    for (const size_t at : suspects) spoiled_.insert(statements_[at]);
    return follows;
  }

  void spoil_uses(std::string_view name, size_t first_statement) {
    if (uses_.empty()) {
      for (size_t at = 0; at < tokens_.size(); ++at) {
        if (tokens_[at].is_identifier() && (at == 0 || !tokens_[at - 1].is('.')))
          uses_[tokens_[at].text()].push_back(statements_[at]);
      }
    }
    for (const size_t statement : uses_[name]) {
      if (statement >= first_statement) spoiled_.insert(statement);
    }
  }

  Tokens tokens_;
  /// The tokens of each line that has a diagnostic, by the line's number and then its file.
  std::unordered_map<uint32_t, std::map<std::string, std::vector<size_t>>> lines_;
  std::vector<size_t> statements_;  ///< For each token, the number of its statement.
  std::unordered_map<std::string_view, std::vector<size_t>> uses_;  ///< The statements that each name is in.
  std::set<size_t> spoiled_;  ///< Statements whose further errors follow on.
  std::set<std::string_view> unknown_names_;
  std::set<std::pair<std::string_view, size_t>> reported_names_;  ///< Each with its statement.
  bool has_error_ = false;
};

}  // namespace

bool seems_declared(Tokens tokens, size_t at) {
  if (at == 0 || !tokens[at].is_identifier()) return false;
  const Token& before = tokens[at - 1];
  return before.is_identifier() && !before.is("return") && !before.is("else") && !before.is("case");
}

bool ends_statement(const Token& token) {
  return token.is(';') || token.is('{') || token.is('}') || token.kind == TokenKind::directive;
}

std::vector<PlacedDiagnostic> place_glslang_diagnostics(std::span<const Diagnostic> diagnostics,
                                                        Tokens tokens, const Context& context) {
  DiagnosticPlacer placer(diagnostics, tokens, context);
  std::vector<PlacedDiagnostic> placed;
  for (const Diagnostic& each : diagnostics) {
    if (std::optional<PlacedDiagnostic> kept = placer.place(each)) placed.push_back(std::move(*kept));
  }
  return placed;
}

std::optional<size_t> start_of_glslang_errors(std::span<const Diagnostic> diagnostics, Tokens tokens,
                                              const Context& context) {
  const DiagnosticPlacer placer(diagnostics, tokens, context);
  std::optional<size_t> start;
  for (const Diagnostic& each : diagnostics) {
    if (each.severity != Severity::error) continue;
    const std::optional<size_t> token = placer.first_on_line_of(each);
    if (!token && !start) return std::nullopt;
    if (token) start = std::min(*token, start.value_or(*token));
  }
  return start;
}

}  // namespace baker::source
