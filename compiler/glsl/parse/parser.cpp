#include "compiler/glsl/parse/parser.hpp"

#include <fmt/core.h>

#include <ranges>

#include "compiler/glsl/built_ins/variables.hpp"

namespace baker::glsl {
namespace {

constexpr size_t max_errors = 20;

void set_initial_layouts(Context& context) {
  DefaultLayouts& defaults = context.defaults;
  defaults.uniform.packing = Packing::std140;
  defaults.buffer.packing = defaults.shared.packing = Packing::std430;
  defaults.uniform.order = defaults.buffer.order = defaults.shared.order = MatrixOrder::column_major;
  if (context.dialect.stage <= Stage::geom) defaults.output.set(Layout::xfb_buffer, 0);
  if (context.dialect.stage == Stage::geom) defaults.output.set(Layout::stream, 0);
}

}  // namespace

Parser::Parser(Context& context) : context_(context), tokens_(context.source.tokens) {
  words_.reserve(context.source.spellings.size() + 1);
  for (const std::string& spelling : context.source.spellings) words_.push_back(classify(spelling));
  words_.push_back({WordKind::end});
}

void Parser::parse_shader() {
  require(!tokens_.empty() && context_.text_at(0).starts_with("#version "), "a shader without #version");
  read_directives();
  require(!context_.dialect.is_es || context_.source.line_of(0).line <= 1,
          "#version of GLSL ES after the first line");
  set_initial_precisions(context_);
  set_initial_layouts(context_);
  StatementList initializers;
  for (; !at(WordKind::end); read_directives()) {
    const uint32_t start = position_;
    try {
      if (accept(WordKind::semicolon)) {
        require(context_.dialect.has(Since{460, never}), "an extra semicolon in this version");
      } else {
        parse_declaration(initializers);
      }
    } catch (Rejected& rejected) {
      recover(rejected, start, 0);
    }
  }
  context_.shader.initializers = initializers.first;
}

const Word& Parser::take_keyword() {
  const Word& word = peek();
  const Dialect& dialect = context_.dialect;
  const bool is_available = dialect.has(word.since) && dialect.is_in(word.stages);
  // Ray queries bring the storage qualifiers of the ray tracing pipeline with them.
  const bool is_enabled = word.extension.index == Extension::none || dialect.has(word.extension) ||
                          (word.extension.index == Extension("EXT_ray_tracing").index &&
                           word.storage >= Storage::payload && dialect.has("EXT_ray_query"));
  if (!is_available || !is_enabled) {
    const std::string_view text = context_.text_at(position_);
    const std::string construct = fmt::format("{} in this stage or version, or without its extension", text);
    if (!is_available) decline(construct);
    decline(construct, missing_extension(position_, text, known_extensions[word.extension.index].name));
  }
  ++position_;
  return word;
}

uint32_t Parser::fail(std::string_view expected) {
  const bool is_at_end = at(WordKind::end);
  if (at(WordKind::directive)) decline("a directive inside a statement");
  const WordKind kind = peek().kind;
  const std::string_view text = is_at_end ? "" : context_.text_at(position_).substr(0, 64);
  if (kind == WordKind::foreign) decline(text);
  const std::string found = is_at_end ? "the end of the shader" : fmt::format("'{}'", text);
  // What closes a construct is missing right after it, however far away the next token is.
  const bool is_after = is_at_end || expected == "';'" || expected.ends_with("')'") || expected == "']'";
  SourceError error{.token = position_ - is_after,
                    .is_after_token = is_after,
                    .message = fmt::format("syntax error: expected {} before {}", expected, found)};
  // Many keywords are names in some versions.
  if (expected == "a name" &&
      (kind == WordKind::type || kind == WordKind::qualifier || kind >= WordKind::layout))
    decline(text, at(WordKind::identifier, 1)
                      ? error
                      : error_at(position_, text, "a keyword cannot be used as a name"));
  throw Rejected{std::move(error), true};
}

void Parser::read_directives() {
  for (; at(WordKind::directive); ++position_) {
    std::vector<std::string_view> words;
    for (const auto word : std::views::split(context_.text_at(position_), ' '))
      words.emplace_back(word.begin(), word.end());
    const std::span<const std::string_view> operands = std::span(words).subspan(1);
    if (words[0] == "#version" && position_ == 0) {
      context_.dialect.set_version(operands);
    } else if (words[0] == "#extension" && operands.size() == 3) {
      if (operands[2] == "enable" && is_unsupported_extension(operands[0])) {
        context_.warnings.push_back(
            {position_, fmt::format("'#extension' : extension not supported: {}", operands[0])});
      } else {
        context_.dialect.set_extension(operands[0], operands[2]);
      }
    } else if (words[0] == "#pragma") {
      read_pragma(operands);
    } else {
      decline(words[0]);
    }
  }
}

void Parser::read_pragma(std::span<const std::string_view> words) {
  // glslang ignores all but these.
  constexpr std::string_view known[] = {"STDGL",
                                        "debug",
                                        "glslang_binary_double_output",
                                        "once",
                                        "optimize",
                                        "promote_uint32_indices",
                                        "shader_64bit_indexing",
                                        "use_replicated_composites",
                                        "use_storage_buffer",
                                        "use_variable_pointers",
                                        "use_vulkan_memory_model"};
  if (words.empty() || std::ranges::count(known, words[0]) == 0) {
    // glslang still lexes the numbers and strings of a pragma that it ignores, and may reject one.
    bool is_in_string = false;
    for (std::string_view word : words) {
      if (!is_in_string && !word.empty() && classify(word).kind == WordKind::number)
        read_number(word, context_.dialect);
      is_in_string ^= std::ranges::count(word, '"') % 2 != 0;
    }
    const std::string_view text = context_.text_at(position_);
    return require(!is_in_string && !text.contains('\\') && text.size() < max_spelling, "this #pragma");
  }
  StageSettings& settings = context_.shader.settings;
  if (words.size() == 1 && words[0] == "use_storage_buffer") {
    settings.uses_storage_buffer_class = true;
  } else if (words.size() == 1 && words[0] == "use_vulkan_memory_model") {
    settings.uses_vulkan_memory_model = true;
  } else if (std::ranges::equal(words,
                                std::array<std::string_view, 5>{"STDGL", "invariant", "(", "all", ")"})) {
    require(context_.dialect.stage == Stage::vert && context_.dialect.version >= 150 &&
                context_.shader.variable_count == 0,
            "#pragma STDGL invariant(all) here");
    context_.has_invariant_outputs = true;
    for (Member& member : find_built_in_block(context_, "")->type->structure->members)
      member.qualifiers.flags |= flag::invariant;
  } else if ((words[0] != "optimize" && words[0] != "debug") || words.size() != 4 || words[1] != "(" ||
             words[3] != ")") {
    decline(fmt::format("#pragma {}", words[0]));
  }
}

void Parser::note_error(Rejected& rejected) {
  if (!rejected.error.message.empty()) errors.push_back(std::exchange(rejected.error, {}));
  if (rejected.is_syntax || errors.size() >= max_errors) throw Rejected{.is_syntax = true};
  arguments_.clear();
}

void Parser::recover_from_condition(Rejected& rejected, uint32_t opening) {
  note_error(rejected);
  position_ = opening + 1;
  for (int parentheses = 1; parentheses > 0; ++position_) {
    if (at(WordKind::end) || at(WordKind::semicolon) || at(WordKind::left_brace) || at(WordKind::right_brace))
      throw Rejected{.is_syntax = true};
    parentheses += at(WordKind::left_parenthesis) - at(WordKind::right_parenthesis);
  }
}

void Parser::recover(Rejected& rejected, uint32_t start, uint32_t scope_depth) {
  note_error(rejected);
  while (context_.scopes.depth() > scope_depth) context_.scopes.close();
  is_in_members_ = false;
  has_returned_value_ = true;

  // Each name that the statement may have meant to declare is now one whose uses need no message.
  position_ = start;
  for (int braces = 0, parentheses = 0; !at(WordKind::end); ++position_) {
    const WordKind kind = peek().kind;
    const bool is_declared =
        position_ == declaring_ ||
        (kind == WordKind::identifier && !context_.scopes.find(tokens_[position_]) &&
         (at(WordKind::semicolon, 1) || at(WordKind::comma, 1) || at(WordKind::assignment_operator, 1) ||
          at(WordKind::left_bracket, 1) || at(WordKind::left_brace, 1)));
    if (is_declared) {
      Symbol* earlier = context_.scopes.find_in_this_scope(tokens_[position_]);
      if (!earlier)
        context_.scopes.add(tokens_[position_], context_.arena.make(Symbol{.kind = Symbol::Kind::invalid}));
      if (earlier && earlier->function) earlier->kind = Symbol::Kind::invalid;  // It has lost an overload.
    }
    const int brace = (kind == WordKind::left_brace) - (kind == WordKind::right_brace);
    braces += brace;
    parentheses += (kind == WordKind::left_parenthesis) - (kind == WordKind::right_parenthesis);
    // Where brackets do not match, nothing tells where the next statement starts.
    if (parentheses < 0 || (brace != 0 && parentheses > 0) || (braces < 0 && scope_depth == 0)) break;
    if (braces < 0) return;
    const bool may_go_on = at(WordKind::else_, 1) ||
                           (at(WordKind::while_, 1) && words_[tokens_[start]].kind == WordKind::do_) ||
                           (kind == WordKind::right_brace &&
                            (at(WordKind::semicolon, 1) || at(WordKind::comma, 1) ||
                             (at(WordKind::identifier, 1) &&
                              (at(WordKind::semicolon, 2) ||
                               (scope_depth == 0 && at(WordKind::left_bracket, 2) && !declared_type(1))))));
    if (braces == 0 && parentheses == 0 && (kind == WordKind::semicolon || kind == WordKind::right_brace) &&
        !may_go_on)
      return static_cast<void>(++position_);
  }
  throw Rejected{.is_syntax = true};
}

}  // namespace baker::glsl
