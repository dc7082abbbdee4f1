#include "tests/random/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "tests/random/choices.hpp"
#include "tests/random/features.hpp"
#include "tests/random/grammar.hpp"
#include "tests/random/ranges.hpp"

namespace baker::test {
namespace {

using grammar::Addition;
using grammar::Type;

constexpr uint32_t lane_words = 28;  // The size of `Lane`.
constexpr int expression_depth = 2;
constexpr int nesting_limit = 4;
// Lavapipe ends all loops after 65,535 rounds in all.
constexpr int rounds_limit = 2000;

const Type& type_of(char letter) {
  if (letter == grammar::rounded_float.letter) return grammar::rounded_float;
  return *std::ranges::find(grammar::types, letter, &Type::letter);
}

std::string digest_of(char type, const std::string& value) {
  return fmt::format(fmt::runtime(type_of(type).digest), value);
}

struct Variable {
  std::string name;
  char type;
  bool writable = true;
};

struct Function {
  char result = 0;     ///< 0 for void.
  std::string call;    ///< A pattern.
  int rounds = 1;      ///< The most that one call runs, in all its loops.
  int statements = 0;  ///< With its calls inlined.
};

/// Where in its function a statement stands.
struct Context {
  int nesting = 0;
  int rounds = 1;  ///< How often it can run in one call.
  bool may_break = false;
  bool may_continue = false;
};

class Generator : Choices {
 public:
  Generator(uint64_t seed, const Features& features) : Choices(seed), features_(features) {
    for (const Type& type : grammar::types) types_.push_back(&type);
    if (features.rounding) types_.push_back(&grammar::rounded_float);
    for (const Addition& addition : grammar::additions) {
      if (features.*addition.feature) additions_.push_back(&addition);
    }
  }

  RandomProgram generate() {
    program_.features = features_;
    program_.invocations = choose_invocations();
    write_declarations();
    for (uint32_t count = program_.invocations * lane_words; count > 0; --count) {
      program_.input.push_back(chance(50) ? static_cast<uint32_t>(below(8)) : word());
    }
    write_globals();
    for (size_t count = below(5); count > 0; --count) write_function();
    if (features_.shapes && chance(20)) write_chain();
    write_main();
    return std::move(program_);
  }

 private:
  uint32_t choose_invocations() {
    if (features_.barriers) return 16;  // Two of lavapipe's subgroups, which only a barrier keeps in step.
    if (features_.subgroups || features_.derivatives) return 8;
    return chance(30) ? 1 : 8;  // With one, addresses are constants. With several, control flow diverges.
  }

  void write_declarations() {
    std::string& text = program_.preamble;
    text = fmt::format(
        "#version 450\n"
        "#extension GL_EXT_control_flow_attributes : require\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
        "#define LANES {}\n#define LANE_WORDS {}u\n",
        program_.invocations, lane_words);
    if (program_.stage() == Stage::frag) {
      text += "#define LANE (uint(gl_FragCoord.x) + 4u * uint(gl_FragCoord.y))\n#define SHARED";
    } else {
      text += fmt::format("#define LANE {}\n#define SHARED shared\nlayout(local_size_x = LANES) in;",
                          program_.invocations == 1 ? "0u" : "gl_LocalInvocationIndex");
    }
    if (features_.subgroups || features_.derivatives) text += grammar::divergence_declarations;
    text += grammar::declarations;
    if (features_.images || features_.derivatives) text += grammar::texture_declarations;
    for (const Addition* addition : additions_) text += addition->declarations;
  }

  const Type& pick_type() {
    for (;;) {
      const Type& type = *pick(types_);
      if (std::cmp_less(below(10), type.frequency)) return type;
    }
  }

  std::string new_name(std::string_view stem) { return fmt::format("{}{}", stem, names_++); }
  void write(const std::string& line) { program_.lines.push_back(std::string(2 * indent_, ' ') + line); }

  // Expressions.

  std::string fill(std::string_view pattern, int depth = expression_depth) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
      switch (pattern[at]) {
        case '$': text += expression(type_of(pattern[++at]), depth); break;
        case '@': text += place(type_of(pattern[++at]), depth); break;
        case '`': text += fill(pick(type_of(pattern[++at]).literals)); break;
        case '#': text += index(pattern[++at] - '0', depth); break;
        default: text += pattern[at];
      }
    }
    return text;
  }

  std::string index(size_t bound, int depth) {
    if (depth < 0 || chance(60)) return fmt::format("{}u", below(bound));
    return fill(fmt::format("($u % {}u)", bound), std::min(depth, 1) - 1);
  }

  /// Favours those declared last. There is a global of every type.
  std::string variable(const Type& type, bool to_write) {
    std::vector<std::string> names;
    for (const Variable& candidate : variables_) {
      if (candidate.type == type.letter && (candidate.writable || !to_write)) names.push_back(candidate.name);
    }
    const size_t first = below(names.size());
    return names[std::max(first, below(names.size()))];
  }

  std::string place(const Type& type, int depth) {
    return type.places.empty() || chance(55) ? variable(type, true) : fill(pick(type.places), depth);
  }

  std::string expression(const Type& type, int depth) {
    if (depth > 0 && chance(25)) {
      if (const Function* callee = admit_call(type.letter)) return fill(callee->call, depth - 1);
    }
    if (depth > 0 && !additions_.empty() && chance(25)) {
      const std::string pattern = added_expression(type.letter);
      if (!pattern.empty()) return fill(pattern, depth - 1);
    }
    const bool condition = type.letter == 'b';
    if (depth > 0 && chance(condition ? 90 : 65)) return fill(pick(type.expressions), depth - 1);
    if (chance(15)) return fill(pick(type.literals));
    if (condition && chance(60)) return fill("(($u & 2u) == 0u)", 0);
    return chance(50) ? variable(type, false) : place(type, depth);
  }

  /// A pattern from one of the features. Empty if that feature has none of this type.
  std::string added_expression(char type) {
    const Addition& addition = *pick(additions_);
    if (addition.feature == &Features::shapes && (type == 'b' || type == 'u'))
      return grammar::RangePattern::make(*this, type);
    std::vector<std::string> patterns;
    for (const grammar::Expression& each : addition.expressions) {
      if (each.type == type) patterns.emplace_back(each.pattern);
    }
    return patterns.empty() ? "" : pick(patterns);
  }

  /// A function with this result that fits the limits, which are then charged for a call.
  const Function* admit_call(char result) {
    std::vector<const Function*> fitting;
    for (const Function& callee : functions_) {
      if (callee.result == result && current_.rounds + context_.rounds * callee.rounds < rounds_limit &&
          current_.statements + callee.statements < features_.max_statements) {
        fitting.push_back(&callee);
      }
    }
    if (fitting.empty()) return nullptr;
    const Function* callee = pick(fitting);
    current_.rounds += context_.rounds * callee->rounds;
    current_.statements += callee->statements;
    return callee;
  }

  // Statements.

  void write_statements(size_t count) {
    const size_t outer = variables_.size();
    ++indent_;
    for (; count > 0 && current_.statements < features_.max_statements; --count) write_statement();
    for (size_t local = outer; local < variables_.size(); ++local) {
      if (chance(70)) write_note(variables_[local]);
    }
    --indent_;
    variables_.resize(outer);
  }

  void write_block(Context inner, size_t jump_percent) {
    ++inner.nesting;
    const Context outer = std::exchange(context_, inner);
    write_statements(1 + below(3));
    if (chance(jump_percent)) write("  " + jump());
    context_ = outer;
  }

  void write_statement() {
    ++current_.statements;
    if (!additions_.empty() && chance(context_.nesting == 0 ? 45 : 20) && write_shape()) return;
    if (context_.nesting < nesting_limit && chance(45 - 8 * context_.nesting)) {
      const size_t kind = below(10);
      return kind < 4 ? write_if() : kind < 8 ? write_loop() : write_switch();
    }
    const size_t kind = below(20);
    if (kind < 4) return write_declaration();
    if (kind < 6) return write_note(pick(variables_));
    if (kind < 9 && (context_.nesting > 0 || !in_main_)) {
      const std::string condition = fill("if ($b) ");
      return write(condition + jump());
    }
    if (kind < 12 && !functions_.empty() && write_call()) return;
    const Type& type = pick_type();
    if (!type.updates.empty() && chance(40)) return write(fill(pick(type.updates)));
    write(fill(fmt::format("@{0} = ${0};", type.letter)));
  }

  bool write_shape() {
    const Addition& addition = *pick(additions_);
    if (context_.nesting >= nesting_limit || (addition.needs_all_invocations && !is_uniform())) return false;
    if (addition.feature == &Features::shapes && chance(25)) {
      write(fill("note(" + grammar::RangePattern::make(*this, 'u') + ");", 0));
      write(fill("note(uint(" + grammar::RangePattern::make(*this, 'b') + "));", 0));
      return true;
    }
    const grammar::Shape& shape = pick(addition.shapes);
    if (current_.rounds + context_.rounds * shape.rounds >= rounds_limit) return false;
    const Context outer = context_;
    if (shape.rounds > 0) {
      context_ = {outer.nesting, outer.rounds * shape.rounds, true, true};
      current_.rounds += context_.rounds;
    }
    for (const auto part : std::views::split(shape.text, '\n')) {
      const std::string_view line(part.begin(), part.end());
      current_.statements += line.ends_with(';') ? 1 : 0;
      line == "..." ? write_block(context_, 15) : write(fill(line, 1));
    }
    context_ = outer;
    return true;
  }

  bool has_uniform_main() const { return features_.barriers || features_.derivatives; }
  bool is_uniform() const { return has_uniform_main() && in_main_ && context_.nesting == 0; }

  void write_note(const Variable& noted) {
    write(fmt::format("note({});", digest_of(noted.type, noted.name)));
  }

  void write_declaration() {
    const Type& type = pick_type();
    const std::string name = new_name("v");
    write(fill(fmt::format("{} {} = ${};", type.name, name, type.letter)));
    variables_.push_back({name, type.letter});
  }

  bool write_call() {
    const Function* callee = admit_call(pick(functions_).result);
    if (callee == nullptr) return false;
    const std::string target = callee->result != 0 ? fmt::format("@{} = ", callee->result) : "";
    write(fill(target + callee->call + ";", 1));
    return true;
  }

  std::string return_statement() {
    if (in_main_ && has_uniform_main()) return "note(2u);";
    if (in_main_) return "{ finish(); return; }";
    return current_.result != 0 ? fill(fmt::format("return ${};", current_.result)) : "return;";
  }

  std::string jump() {
    if (context_.may_continue && chance(35)) return "continue;";
    if (context_.may_break && chance(60)) return "break;";
    return in_main_ && chance(70) ? "note(1u);" : return_statement();
  }

  void write_if() {
    const std::string hint = pick<std::string>({"", "", "", "[[flatten]] ", "[[dont_flatten]] "});
    write(hint + fill("if ($b) {"));
    write_block(context_, 25);
    if (chance(20)) {
      write(fill("} else if ($b) {"));
      write_block(context_, 25);
    }
    if (chance(50)) {
      write("} else {");
      write_block(context_, 20);
    }
    write("}");
  }

  void write_loop() {
    const grammar::Loop& loop = pick(grammar::loops);
    const std::string counter = new_name("n");
    const std::string hint = pick<std::string>({"", "", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "});
    const Context outer = context_;
    context_.rounds *= 5;  // Four rounds, and the test that ends them.
    current_.rounds += context_.rounds;
    write(fill(fmt::format(fmt::runtime(loop.head), counter, hint), 1));
    variables_.push_back({counter, loop.counter_type, false});
    write_block({context_.nesting, context_.rounds, true, true}, 10);
    variables_.pop_back();
    write(fill(fmt::format(fmt::runtime(loop.tail), counter), 1));
    context_ = outer;
  }

  void write_switch() {
    std::vector<std::string> labels = {
        "case 0:", "case 1:", "case 2: case 5:", "case 3:", "case -1:", "default:"};
    write(
        fill(pick<std::string>({"switch (int($u & 3u)) {", "switch (int($u % 7u) - 1) {", "switch ($i) {"})));
    for (size_t count = 1 + below(4); count > 0; --count) {
      const auto label = labels.begin() + static_cast<ptrdiff_t>(below(labels.size()));
      write(*label + " {");
      labels.erase(label);
      write_block({context_.nesting, context_.rounds, true, context_.may_continue}, 20);
      write(chance(65) ? "} break;" : "}");
    }
    write("}");
  }

  // Functions.

  void write_globals() {
    std::string notes;
    for (const Type* each : types_) {
      const Type& type = *each;
      const std::string name = fmt::format("global_{}", type.letter);
      program_.preamble += fill(fmt::format("{} {} = `{};\n", type.name, name, type.letter));
      variables_.push_back({name, type.letter});
      if (chance(60)) notes += fmt::format("note({}); ", digest_of(type.letter, name));
    }
    program_.preamble +=
        "void finish() { " + notes + "lanes[LANE].trace = trace + digest(scratch[LANE]); }\n";
  }

  void write_function() {
    const std::vector<Variable> globals = variables_;
    const std::string name = new_name("f");
    current_ = {.result = chance(25) ? '\0' : chance(25) ? 'b' : pick_type().letter};
    std::string parameters, arguments, first_writes;
    for (size_t count = below(4); count > 0; --count) {
      const Type& type = pick_type();
      const std::string parameter = new_name("p");
      const std::string mode = pick<std::string>({"in", "in", "const", "inout", "inout", "out"});
      const char* comma = count > 1 ? ", " : "";
      parameters += fmt::format("{} {} {}{}", mode, type.name, parameter, comma);
      arguments += fmt::format("{}{}{}", mode.ends_with("out") ? '@' : '$', type.letter, comma);
      if (mode == "out") first_writes += fill(fmt::format(" {} = ${};", parameter, type.letter), 1);
      variables_.push_back({parameter, type.letter, mode != "const"});
    }
    const std::string_view result = current_.result != 0 ? type_of(current_.result).name : "void";
    write(fmt::format("{} {}({}) {{{}", result, name, parameters, first_writes));
    write_statements(1 + below(4));
    write("  " + return_statement() + " }");
    current_.call = fmt::format("{}({})", name, arguments);
    functions_.push_back(current_);
    variables_ = globals;
  }

  /// Functions that each call the one before, between two early returns. `main` calls the last.
  void write_chain() {
    std::string call = "(x * 3u)";
    current_ = {.result = 'u'};
    for (size_t count = 2 + below(4); count > 0; --count) {
      const std::string name = new_name("f");
      write(fmt::format("uint {}(uint x) {{", name));
      write(fill("  if ((x + $u) % 5u == 0u) return $u;", 0));
      if (chance(30)) write_statements(1);
      write(fmt::format("  x = {};", call));
      write(fill(pick<std::string>({"  if ($b) return x;", "  if ($b) { @u += x; } else { return $u; }",
                                    "  for (uint j = x & 3u; j < 2u; ++j) { if ($b) return j; }"}),
                 0));
      write("  note(x); return x + 1u; }");
      call = name + "(x + 1u)";
      current_.statements += 2;
      current_.rounds += 3;
    }
    chain_ = current_;
    chain_.call = fmt::format("  {{ uint x = $u; note({}); }}", call);
  }

  void write_main() {
    current_ = {.rounds = chain_.rounds, .statements = chain_.statements};
    in_main_ = true;
    const std::string_view other_pixels =
        program_.stage() == Stage::frag ? "if (gl_FragCoord.x > 4.0 || gl_FragCoord.y > 2.0) return; " : "";
    write(fmt::format("void main() {{ {}scratch[LANE] = lanes[LANE].item.items;", other_pixels));
    write(
        "  global_u = lanes[LANE].words[0]; global_i = lanes[LANE].item.bias; global_v = "
        "lanes[LANE].vectors[1];");
    if (!chain_.call.empty()) write(fill(chain_.call, 1));
    write_statements(5 + below(8));
    write("  finish(); }");
  }

  const Features features_;
  std::vector<const Type*> types_;
  std::vector<const Addition*> additions_;
  RandomProgram program_;
  std::vector<Variable> variables_;
  std::vector<Function> functions_;
  Function current_;
  Function chain_;
  Context context_;
  bool in_main_ = false;
  size_t indent_ = 0;
  int names_ = 0;
};

/// One past the line that closes the braces opened at `first`. Empty when that line closes more than it
/// opens.
std::optional<size_t> end_of_block(const std::vector<std::string>& lines, size_t first) {
  ptrdiff_t open = 0;
  for (size_t line = first; line < lines.size() && open >= 0; ++line) {
    open += std::ranges::count(lines[line], '{') - std::ranges::count(lines[line], '}');
    if (open == 0) return line + 1;
  }
  return std::nullopt;
}

}  // namespace

std::string RandomProgram::text() const {
  std::string whole = preamble;
  for (const std::string& line : lines) whole += line + "\n";
  return whole;
}

RandomProgram random_program(uint64_t seed, const Features& features) {
  return Generator(seed, features).generate();
}

RandomProgram reduce(RandomProgram program, const std::function<bool(const RandomProgram&)>& still_failing) {
  for (size_t before = 0; std::exchange(before, program.lines.size()) != program.lines.size();) {
    for (size_t line = 0; line < program.lines.size();) {
      const std::optional<size_t> end = end_of_block(program.lines, line);
      RandomProgram smaller = program;
      const auto at = [&](size_t index) { return smaller.lines.begin() + static_cast<ptrdiff_t>(index); };
      if (end) smaller.lines.erase(at(line), at(*end));
      if (end && still_failing(smaller)) {
        program = std::move(smaller);
      } else {
        ++line;
      }
    }
  }
  return program;
}

}  // namespace baker::test
