#include "compiler/source/translation.hpp"

#include <algorithm>

#include "compiler/source/expression.hpp"
#include "compiler/source/include_hint.hpp"
#include "compiler/source_text.hpp"

namespace baker::source {
namespace {

constexpr uint32_t hlsl_version = 500;  ///< As glslang counts.

// As `#pragma shader_stage` spells them, in the order of Stage.
constexpr std::string_view pragma_stage_names[] = {
    "vertex", "tesscontrol", "tesseval",  "geometry", "fragment", "compute", "task",
    "mesh",   "raygen",      "intersect", "anyhit",   "closest",  "miss",    "callable"};

bool opens_conditional(LineKind kind) { return kind >= LineKind::if_ && kind <= LineKind::ifndef; }
bool is_conditional(LineKind kind) { return kind >= LineKind::if_ && kind <= LineKind::endif; }

/// The index of the last segment of the group that the directive at `index` opens.
size_t end_of_group(std::span<const Segment> segments, size_t index) {
  for (size_t depth = 0; index + 1 < segments.size(); ++index) {
    const LineKind kind = segments[index + 1].kind;
    if (opens_conditional(kind)) {
      ++depth;
    } else if (is_conditional(kind)) {
      if (depth == 0) break;
      depth -= kind == LineKind::endif;
    }
  }
  return index;
}

bool follows_defined(Tokens tokens, size_t index) {
  if (index > 1 && tokens[index - 1].is('(')) --index;
  return index > 0 && tokens[index - 1].is("defined");
}

/// Other than as the operand of `defined`.
bool mentions(Tokens tokens, const Token& name) {
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].is(name.text()) && !follows_defined(tokens, index)) return true;
  }
  return false;
}

/// With a space where the source had one, or between all tokens.
std::string spell(Tokens tokens, bool always_spaced) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && (always_spaced || token.spaced)) text += ' ';
    text += token.text();
  }
  return text;
}

template <class T>
void add_once(std::vector<T>& list, const T& value) {
  if (std::ranges::find(list, value) == list.end()) list.push_back(value);
}

}  // namespace

Translation::Translation(const SourceRequest& request, const CompileOptions& options, FileSet& files,
                         PredefinedMacros& predefined, Provenance* provenance)
    : macros(context, [&](std::string_view name) { return predefined_value(name, predefined); }),
      request_(request),
      options_(options),
      files_(files),
      expander_(context, macros) {
  context.provenance = provenance;
  try {
    run();
  } catch (const Stop& stop) {
    tokens.clear();
    is_declined = context.is_dxc && !stop.is_certain;
  }
}

std::string Translation::predefined_value(std::string_view name, PredefinedMacros& predefined) {
  if (context.is_dxc) return value_in_dxc(name, predefined);
  const Result<std::string> value =
      predefined.value_of(name, fmt::format("{} {}", context.version, context.profile), options_);
  if (!value) {
    context.diagnostics.push_back(
        {.file = request_.path, .message = value.error().message, .kind = DiagnosticKind::environment});
  }
  return value.value_or("");
}

void Translation::run() {
  name_current_file(files_.at(request_.path).name);
  const SourceFile* main = note_use(files_.at(request_.path, request_.builtin_files));
  if (!main) {
    context.diagnostics.push_back({.file = context.names[0], .message = no_such_file});
    return;
  }
  tokens.reserve(16384);
  if (options_.language == Language::hlsl) {
    start_hlsl();
  } else {
    start_glsl(*main->lexed);
  }
  macros.add_requested(request_.defines);
  // glslc's -Werror does not cover its warning about a name such as -D__VULKAN__.
  if (options_.warnings == Warnings::as_errors) context.diagnostics.clear();
  process(*main);
  size_t bytes = 0;
  for (const Token& token : tokens) bytes += token.size;
  if (bytes > max_expanded_bytes)
    context.stop_for_certain(
        "preprocessor",
        fmt::format("includes and macros expand past the limit of {} MiB", max_expanded_bytes >> 20));
  if (context.is_dxc) check_tokens_for_dxc();
}

void Translation::start_hlsl() {
  context.version = hlsl_version;
  context.is_hlsl = true;
  context.is_dxc = options_.compiler == Compiler::dxc;
  macros.allow_reserved_names(true);
  for (const std::string& word : options_.front.compiler_args) context.warning_controls += word;
  // glslang has no flag for it.
  if (const std::optional<MatrixLayout> layout = options_.front.matrix_layout; layout && !context.is_dxc)
    pass_on(context.keep(fmt::format("#pragma pack_matrix({})", name_of(*layout))));
}

void Translation::start_glsl(const LexedFile& main) {
  // The version comes first, since the predefined macros depend on it.
  if (!main.segments.empty() && main.segments[0].kind == LineKind::version) {
    version_segment_ = main.segments.data();
    context.move_to(version_segment_->line);
    read_version(read(main, *version_segment_));
  }
  if (const std::optional<ForcedVersion>& forced = options_.front.version) {
    context.version = forced->number;
    context.profile = forced->profile;
  }
  // glslc turns this on, and it allows file names in the `#line` directives of our output.
  context.line = 0;
  pass_on("#extension GL_GOOGLE_include_directive : enable");
}

const SourceFile* Translation::note_use(const SourceFile& file) {
  add_once(file.lexed ? files_read : files_missing, &file);
  if (file.unreadable) context.stop(file.name, file.unreadable->message);
  return file.lexed ? &file : nullptr;
}

void Translation::name_current_file(std::string_view name) {
  const auto index = static_cast<size_t>(std::ranges::find(context.names, name) - context.names.begin());
  if (index > UINT16_MAX) context.stop(name, "more file names than the limit of 65536");
  if (index == context.names.size()) context.names.emplace_back(name);
  context.file = static_cast<uint16_t>(index);
}

void Translation::process(const SourceFile& file) {
  name_current_file(file.name);
  context.line_offset = 0;
  open_files_.push_back(&file);
  check_lexing(*file.lexed);
  const std::vector<Segment>& segments = file.lexed->segments;
  context.spend(segments.size() + 1);
  std::vector<Conditional> open;
  for (size_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    context.move_to(segment.line);
    const Tokens operand = read(*file.lexed, segment);
    if (!is_conditional(segment.kind)) {
      execute(segment, operand, file);
    } else if (!enter_group(*file.lexed, segment, operand, open)) {
      index = end_of_group(segments, index);
    }
  }
  if (!open.empty()) {
    context.line = open.back().line;
    context.stop("#if", "missing #endif", {open.back().directive});
  }
  open_files_.pop_back();
}

Tokens Translation::read(const LexedFile& lexed, const Segment& segment) {
  return context.provenance ? context.provenance->read(lexed, segment, context.file, context.line_offset)
                            : lexed.tokens_of(segment);
}

/// The `#` and name of the current directive, for a message to underline.
std::string_view Translation::current_directive() const {
  return context.provenance ? context.provenance->directive() : std::string_view();
}

void Translation::check_lexing(const LexedFile& lexed) {
  const auto comment_at = [&](uint32_t offset) {
    return context.provenance ? Culprit{context.provenance->read_character(lexed, offset, context.file)}
                              : Culprit();
  };
  if (lexed.error) {
    Diagnostic error = *lexed.error;
    error.file = context.names[context.file];
    context.add(std::move(error), comment_at(lexed.error_offset));
    throw Stop{};
  }
  if (context.is_dxc) {
    if (lexed.line_unlike_clang == 0) return;
    context.move_to(lexed.line_unlike_clang);
    context.stop("preprocessor", "blanks after a final backslash, or a comment after a lone apostrophe");
  }
  for (const ContinuedComment& comment : lexed.continued_comments) {
    context.move_to(comment.line);
    // Under these versions glslang would compile the next line, and we would silently lose it.
    if (comment.hides_code && context.version < (context.is_es() ? 300 : 420)) {
      context.stop("line continuation", "used at end of comment, but this version does not provide it",
                   comment_at(comment.offset));
    }
    context.warn("line continuation",
                 "used at end of comment; the following line is still part of the comment",
                 comment_at(comment.offset));
  }
}

/// Says whether the lines after a conditional directive count.
bool Translation::enter_group(const LexedFile& lexed, const Segment& segment, Tokens operand,
                              std::vector<Conditional>& open) {
  const LineKind kind = segment.kind;
  if (opens_conditional(kind)) {
    open.push_back({.line = context.line, .directive = current_directive()});
    return open.back().taken = holds(lexed, segment, operand);
  }
  const std::string_view directive = kind == LineKind::elif_   ? "#elif"
                                     : kind == LineKind::else_ ? "#else"
                                                               : "#endif";
  if (open.empty()) context.stop(directive, "mismatched statements");
  if (kind != LineKind::elif_) expect_end(directive, operand);
  if (kind == LineKind::endif) {
    open.pop_back();
    return true;
  }
  Conditional& conditional = open.back();
  if (conditional.in_else) context.stop(directive, fmt::format("{} after #else", directive));
  conditional.in_else = kind == LineKind::else_;
  if (conditional.taken) return false;
  return conditional.taken = conditional.in_else || holds(lexed, segment, operand);
}

bool Translation::holds(const LexedFile& lexed, const Segment& segment, Tokens operand) {
  const LineKind kind = segment.kind;
  note_tests(lexed, segment, operand);
  if (kind == LineKind::ifdef || kind == LineKind::ifndef) {
    const std::string_view directive = kind == LineKind::ifdef ? "#ifdef" : "#ifndef";
    if (operand.empty() || !operand[0].is_identifier())
      context.stop(directive, "must be followed by macro name", {context.text_of(operand)});
    expect_end(directive, operand.subspan(1));
    return macros.is_defined(operand[0]) == (kind == LineKind::ifdef);
  }
  if (context.is_dxc) return holds_in_dxc(operand);
  const std::vector<Token> expanded = expander_.expand_operand(operand);
  Tokens rest = expanded;
  const bool value = evaluate(rest, context) != 0;
  expect_end("#if", rest);
  return value;
}

void Translation::note_tests(const LexedFile& lexed, const Segment& segment, Tokens operand) {
  const Segment& next = &segment == &lexed.segments.back() ? segment : (&segment)[1];
  if (next.kind == LineKind::error) return;
  const bool next_may_use_it =
      &next != &segment && (next.kind == LineKind::define || next.kind == LineKind::if_);
  const bool is_ifdef = segment.kind == LineKind::ifdef || segment.kind == LineKind::ifndef;
  for (size_t index = 0; index < operand.size(); ++index) {
    if (!operand[index].is_identifier() || !(is_ifdef || follows_defined(operand, index))) continue;
    const bool guards_use = (!is_ifdef && mentions(operand, operand[index])) ||
                            (next_may_use_it && mentions(lexed.tokens_of(next), operand[index]));
    if (!guards_use) macros.note_test(operand[index]);
  }
}

void Translation::execute(const Segment& segment, Tokens operand, const SourceFile& file) {
  switch (segment.kind) {
    case LineKind::code: expander_.expand_code(operand, tokens); break;
    case LineKind::define: macros.define(operand); break;
    case LineKind::undef:
      macros.undefine(operand);
      // glslang reads our output with its own macros in force.
      if (!context.is_dxc && operand[0].reserved && !operand[0].text().starts_with("__"))
        pass_on("#undef", operand);
      break;
    case LineKind::include: include(segment, operand); break;
    case LineKind::line: set_line(operand, segment.last_line); break;
    case LineKind::extension: extension(operand); break;
    case LineKind::pragma: pragma(operand, file); break;
    case LineKind::error: context.stop_for_certain("#error", spell(operand, false));
    case LineKind::version:
      if (context.is_hlsl) context.stop("#version", "invalid preprocessor command");
      if (std::exchange(version_segment_, nullptr) != &segment)
        context.stop("#version", "must occur first in shader");
      break;
    default:
      if (!operand.empty())
        context.stop("#", fmt::format("invalid directive: {}", operand[0].text()), {operand[0].text()});
  }
}

void Translation::read_version(Tokens operand) {
  if (operand.empty() || operand[0].kind != TokenKind::number) {
    context.stop("#version", "must be followed by version number", {context.text_of(operand)});
  }
  Tokens number = operand.first(1);
  context.version = static_cast<uint32_t>(evaluate(number, context));
  if (operand.size() > 1) context.profile = operand[1].text();
  pass_on("#version", operand);
  if (context.is_es()) tokens.back().line = 1;  // There, not even a blank line may come before it.
}

std::vector<std::string> Translation::candidates_for(std::string_view header) const {
  const std::span<const SourceFile* const> outer =
      std::span(open_files_).first(context.is_dxc ? open_files_.size() - 1 : 0);
  return include_candidates(header, *open_files_.back(), request_, outer);
}

/// Null if it is missing.
const SourceFile* Translation::search(std::string_view header, std::span<const std::string> candidates) {
  for (const std::string& path : candidates) {
    if (const SourceFile* file = note_use(files_.included_at(path, header, request_.builtin_files)))
      return file;
  }
  if (context.is_dxc && header.starts_with('<') && !header.starts_with("</"))
    context.stop(header, "not found, and it may be one of the headers inside dxc");
  return nullptr;
}

void Translation::include(const Segment& segment, Tokens operand) {
  const std::string header = header_name(operand);
  const std::vector<std::string> candidates = candidates_for(header);
  const SourceFile* file = search(header, candidates);
  if (context.is_dxc) inclusions.push_back({open_files_.back(), &segment, header, file});
  if (!file) stop_at_missing(header, candidates, operand);
  if (std::ranges::find(once_identities_, file->identity) != once_identities_.end()) return;
  if (open_files_.size() > max_nesting) {
    context.stop_for_certain(
        "#include",
        fmt::format("{} is nested deeper than the limit of {}; do includes form a cycle?", header,
                    max_nesting),
        {context.text_of(operand)});
  }
  const auto place = std::tuple(context.file, context.line_offset, context.source_number);
  if (context.provenance) context.provenance->enter_include(context.text_of(operand));
  process(*file);
  if (context.provenance) context.provenance->leave_include();
  std::tie(context.file, context.line_offset, context.source_number) = place;
}

void Translation::stop_at_missing(const std::string& header, std::span<const std::string> candidates,
                                  Tokens operand) {
  const std::string hint = files_.hint_on_letter_case(candidates);
  const std::string name = header.substr(1, header.size() - 2);
  Diagnostic error = context.diagnostic(Severity::error, "#include", missing_include + header + hint);
  Culprit culprit{context.text_of(operand)};
  // A header that exists in another letter case is misspelt rather than missing.
  if (hint.empty()) {
    error.kind = DiagnosticKind::missing_include;
    error.subject = name;
    if (context.provenance) culprit.hint = suggest_header(name, candidates, files_);
  }
  context.add(std::move(error), std::move(culprit));
  throw Stop{.is_certain = true};
}

std::string Translation::header_name(Tokens operand) {
  if (!operand.empty() && operand[0].kind == TokenKind::header_name) {
    expect_end("#include", operand.subspan(1));
    return std::string(operand[0].text());
  }
  const std::vector<Token> expanded = expander_.expand_operand(operand);
  const bool quoted = expanded.size() == 1 && expanded[0].kind == TokenKind::string;
  const bool angled = expanded.size() > 2 && expanded.front().is('<') && expanded.back().is('>');
  if (!quoted && !angled)
    context.stop("#include", "must be followed by a header name", {context.text_of(operand)});
  return spell(expanded, false);
}

void Translation::set_line(Tokens operand, uint32_t physical_line) {
  const std::vector<Token> expanded = expander_.expand_operand(operand);
  Tokens rest = expanded;
  // dxc takes only a decimal number and a name, in which a backslash escapes.
  const auto is_plain = [](const Token& token) {
    return token.kind == TokenKind::string ? !token.text().contains('\\')
                                           : token.kind == TokenKind::number && *token.start != '0';
  };
  if (context.is_dxc && !std::ranges::all_of(rest, is_plain)) context.stop("#line", "an unusual operand");
  const auto number = static_cast<uint32_t>(evaluate(rest, context));
  if (!rest.empty() && rest[0].kind == TokenKind::string) {
    expect_end("#line", rest.subspan(1));
    name_current_file(rest[0].text().substr(1, rest[0].size - 2));
  } else if (!rest.empty()) {
    context.source_number = static_cast<uint32_t>(evaluate(rest, context));
    expect_end("#line", rest);
  }
  context.line_offset = number - physical_line - context.line_directive_sets_next();
}

void Translation::extension(Tokens operand) {
  if (context.is_dxc) context.stop("#extension", "invalid preprocessor command");
  if (operand.empty()) context.stop("#extension", "extension name not specified");
  if (operand.size() < 2 || !operand[1].is(':'))
    context.stop("#extension", "':' missing after extension name", {operand[0].text()});
  if (operand.size() < 3)
    context.stop("#extension", "behavior for extension not specified", {operand[1].text()});
  if (operand.size() > 3)
    context.stop("#extension", "extra tokens -- expected newline", {context.text_of(operand.subspan(3))});
  pass_on("#extension", operand);
  const bool enabled = operand[2].is("enable") || operand[2].is("require");
  if (operand[0].is("GL_EXT_spirv_intrinsics")) macros.allow_reserved_names(!operand[2].is("disable"));
  if (!enabled && (operand[0].is("all") || operand[0].text().starts_with("GL_GOOGLE_"))) {
    pass_on("#extension GL_GOOGLE_cpp_style_line_directive : enable");  // Our output needs it still.
  }
}

void Translation::pragma(Tokens operand, const SourceFile& file) {
  if (operand.size() == 1 && operand[0].is("once")) {
    once_identities_.push_back(file.identity);
  } else if (!context.is_dxc && operand.size() == 4 && operand[0].is("shader_stage")) {
    if (!request_.ignores_stage_pragma) declare_stage(operand[2]);
    // The front end ignores it, but the output of `-E` must still name its stage.
    pass_on(context.keep(fmt::format("#pragma shader_stage({})", operand[2].text())));
  } else if (context.is_dxc) {
    pragma_in_dxc(operand);
  } else {
    pass_on("#pragma", operand);
  }
}

void Translation::declare_stage(const Token& name) {
  const std::optional<Stage> stage = parse_name<Stage>(pragma_stage_names, name.text());
  if (!stage)
    context.stop("#pragma", fmt::format("invalid stage for 'shader_stage' #pragma: '{}'", name.text()),
                 {name.text()});
  if (declared_stage && declared_stage != stage)
    context.stop("#pragma", "conflicting stages for 'shader_stage' #pragma", {name.text()});
  declared_stage = stage;
}

void Translation::pass_on(std::string_view directive, Tokens operand) {
  context.spend(operand.size());
  const std::string_view text =
      operand.empty()
          ? directive
          : context.keep(fmt::format("{} {}", directive, spell(operand, true)), operand.front().text());
  tokens.push_back({.start = text.data(),
                    .size = static_cast<uint32_t>(text.size()),
                    .line = context.line,
                    .file = context.file,
                    .kind = TokenKind::directive});
}

void Translation::expect_end(std::string_view directive, Tokens rest) {
  if (rest.empty()) return;
  // Without a space, they may be a part of the name to dxc, as in `#ifdef A$B`.
  if (!context.is_dxc || !rest[0].spaced)
    context.stop(directive, "unexpected tokens following directive", {context.text_of(rest)});
  context.warn_as_dxc("extra-tokens", fmt::format("extra tokens at end of {} directive", directive),
                      {context.text_of(rest)});
}

}  // namespace baker::source
