#include "compiler/source/expression.hpp"

#include <algorithm>
#include <charconv>

namespace baker::source {
namespace {

// Operands are widened, so that only the final cast can overflow, and that wraps.
struct BinaryOperator {
  std::string_view text;
  int precedence;
  int64_t (*apply)(int64_t, int64_t);
};

constexpr bool is_shift_count(int64_t count) { return count >= 0 && count < 32; }

constexpr BinaryOperator operators[] = {
    {"||", 1, [](int64_t a, int64_t b) -> int64_t { return a || b; }},
    {"&&", 2, [](int64_t a, int64_t b) -> int64_t { return a && b; }},
    {"|", 3, [](int64_t a, int64_t b) { return a | b; }},
    {"^", 4, [](int64_t a, int64_t b) { return a ^ b; }},
    {"&", 5, [](int64_t a, int64_t b) { return a & b; }},
    {"==", 6, [](int64_t a, int64_t b) -> int64_t { return a == b; }},
    {"!=", 6, [](int64_t a, int64_t b) -> int64_t { return a != b; }},
    {"<", 7, [](int64_t a, int64_t b) -> int64_t { return a < b; }},
    {">", 7, [](int64_t a, int64_t b) -> int64_t { return a > b; }},
    {"<=", 7, [](int64_t a, int64_t b) -> int64_t { return a <= b; }},
    {">=", 7, [](int64_t a, int64_t b) -> int64_t { return a >= b; }},
    {"<<", 8, [](int64_t a, int64_t b) { return a << (is_shift_count(b) ? b : 32); }},
    {">>", 8, [](int64_t a, int64_t b) { return a >> (is_shift_count(b) ? b : 32); }},
    {"+", 9, [](int64_t a, int64_t b) { return a + b; }},
    {"-", 9, [](int64_t a, int64_t b) { return a - b; }},
    {"*", 10, [](int64_t a, int64_t b) { return a * b; }},
    {"/", 10, [](int64_t a, int64_t b) { return a / b > INT32_MAX ? 0 : a / b; }},
    {"%", 10, [](int64_t a, int64_t b) { return a % b; }},
};

class Evaluator {
 public:
  Evaluator(Tokens& tokens, Context& context) : tokens_(tokens), context_(context) {}

  /// `decided` says that an `&&` or `||` to the left has made the value irrelevant.
  int32_t binary(int min_precedence, bool decided) {
    int32_t left = unary(decided);
    while (!tokens_.empty()) {
      const BinaryOperator* op = std::ranges::find(operators, tokens_.front().text(), &BinaryOperator::text);
      if (op == std::end(operators) || op->precedence < min_precedence) break;
      const Token sign = take();
      decided |= op->text == (left ? "||" : "&&");
      const int32_t right = binary(op->precedence + 1, decided);
      if (right == 0 && (op->text == "/" || op->text == "%")) stop("division by 0", sign.text());
      left = static_cast<int32_t>(op->apply(left, right));
    }
    return left;
  }

 private:
  [[noreturn]] void stop(std::string_view reason, std::string_view culprit = {}) {
    context_.stop("preprocessor evaluation", reason, {culprit});
  }

  Token take() {
    if (tokens_.empty()) stop("bad expression: it ends too early, or a macro in it is empty");
    const Token token = tokens_.front();
    tokens_ = tokens_.subspan(1);
    return token;
  }

  int32_t unary(bool decided) {
    if (++depth_ > max_nesting) stop(fmt::format("nested deeper than the limit of {}", max_nesting));
    const int32_t value = operand(take(), decided);
    --depth_;
    return value;
  }

  int32_t operand(const Token& token, bool decided) {
    if (token.is('+')) return unary(decided);
    if (token.is('-')) return static_cast<int32_t>(-int64_t{unary(decided)});
    if (token.is('~')) return ~unary(decided);
    if (token.is('!')) return !unary(decided);
    if (token.is('(')) {
      const int32_t value = binary(0, decided);
      if (tokens_.empty() || !take().is(')')) stop("expected ')'", token.text());
      return value;
    }
    if (!token.is_identifier()) return integer(token.text());
    if (context_.is_es() && !decided) {
      stop(fmt::format("undefined macro in expression not allowed in es profile {}", token.text()),
           token.text());
    }
    return 0;
  }

  /// HLSL's `'a'` or `'\n'`.
  int32_t character(std::string_view text) {
    if (text.size() < 3 || text == R"('\0')" || text == R"('\x')")
      stop(fmt::format("bad expression: {} is not a character that glslang reads", text), text);
    if (text[1] != '\\') return static_cast<uint8_t>(text[1]);
    const size_t escape = std::string_view("abtnvfr").find(text[2]);  // In the order of their codes.
    return escape != std::string_view::npos ? '\a' + static_cast<int32_t>(escape)
                                            : static_cast<uint8_t>(text[2]);
  }

  int32_t integer(std::string_view text) {
    if (context_.is_hlsl && text.starts_with('\'')) return character(text);
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    const bool is_binary = context_.is_hlsl && (text.starts_with("0b") || text.starts_with("0B"));
    const int base = hex ? 16 : is_binary ? 2 : text.starts_with('0') ? 8 : 10;
    const char* end = text.data() + text.size();
    uint32_t value = 0;
    const auto parsed = std::from_chars(text.data() + (hex || is_binary ? 2 : 0), end, value, base);
    if (parsed.ec != std::errc{} || parsed.ptr != end) {
      stop(fmt::format("bad expression: {} is not a 32-bit integer without a suffix", text), text);
    }
    return static_cast<int32_t>(value);
  }

  Tokens& tokens_;
  Context& context_;
  uint32_t depth_ = 0;
};

}  // namespace

int precedence_of(const Token& token) {
  const BinaryOperator* op = std::ranges::find(operators, token.text(), &BinaryOperator::text);
  return op != std::end(operators) ? op->precedence : 0;
}

int32_t evaluate(Tokens& tokens, Context& context) { return Evaluator(tokens, context).binary(0, false); }

}  // namespace baker::source
