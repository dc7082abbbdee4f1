#include "tests/random/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "tests/random/grammar.hpp"

namespace baker::test {
namespace {

using grammar::Patterns;
using grammar::Type;

constexpr uint32_t lane_words = 28;  // The size of `Lane`.
constexpr int expression_depth = 2;
constexpr int nesting_limit = 4;
// Lavapipe ends all loops after 65,535 rounds in all, and its compile time grows with the inlined size.
constexpr int rounds_limit = 2000;
constexpr int statements_limit = 90;

const Type& type_of(char letter) { return *std::ranges::find(grammar::types, letter, &Type::letter); }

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

// Each random choice is a statement of its own, since C++ leaves the order of arguments open.
class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  RandomProgram generate() {
    // With one invocation, addresses are constants. With several, control flow diverges.
    const uint32_t lanes = chance(30) ? 1 : 8;
    program_.preamble = fmt::format(
        "#version 450\n"
        "#extension GL_EXT_control_flow_attributes : require\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
        "#define LANES {}\n#define LANE {}\n#define LANE_WORDS {}u\n"
        "layout(local_size_x = LANES) in;{}",
        lanes, lanes == 1 ? "0u" : "gl_LocalInvocationIndex", lane_words, grammar::declarations);
    for (uint32_t word = 0; word < lanes * lane_words; ++word) {
      program_.input.push_back(static_cast<uint32_t>(chance(50) ? below(8) : random_()));
    }
    write_globals();
    for (size_t count = below(5); count > 0; --count) write_function();
    write_main();
    return std::move(program_);
  }

 private:
  // The standard distributions differ between libraries.
  size_t below(size_t bound) { return random_() % bound; }
  bool chance(size_t percent) { return below(100) < percent; }

  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  const Type& pick_type() {
    for (;;) {
      const Type& type = pick(grammar::types);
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
    const bool condition = type.letter == 'b';
    if (depth > 0 && chance(condition ? 90 : 65)) return fill(pick(type.expressions), depth - 1);
    if (chance(15)) return fill(pick(type.literals));
    if (condition && chance(60)) return fill("(($u & 2u) == 0u)", 0);
    return chance(50) ? variable(type, false) : place(type, depth);
  }

  /// A function with this result that fits the limits, which are then charged for a call.
  const Function* admit_call(char result) {
    std::vector<const Function*> fitting;
    for (const Function& callee : functions_) {
      if (callee.result == result && current_.rounds + context_.rounds * callee.rounds < rounds_limit &&
          current_.statements + callee.statements < statements_limit) {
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
    for (; count > 0 && current_.statements < statements_limit; --count) write_statement();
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
    for (const Type& type : grammar::types) {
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

  void write_main() {
    current_ = {};
    in_main_ = true;
    write("void main() { scratch[LANE] = lanes[LANE].item.items;");
    write(
        "  global_u = lanes[LANE].words[0]; global_i = lanes[LANE].item.bias; global_v = "
        "lanes[LANE].vectors[1];");
    write_statements(5 + below(8));
    write("  finish(); }");
  }

  std::mt19937_64 random_;
  RandomProgram program_;
  std::vector<Variable> variables_;
  std::vector<Function> functions_;
  Function current_;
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

RandomProgram random_program(uint64_t seed) { return Generator(seed).generate(); }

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
