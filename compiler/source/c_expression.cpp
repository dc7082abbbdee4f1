// A division by zero, a quotient that overflows and a shift by 64 or more stop our preprocessor. dxc then
// preprocesses the source itself.
#include "compiler/source/c_expression.hpp"

#include <charconv>

#include "compiler/source/expression.hpp"

namespace baker::source {
namespace {

struct Integer {
  uint64_t bits = 0;
  bool is_unsigned = false;

  int64_t as_signed() const { return static_cast<int64_t>(bits); }
};

Integer truth(bool value) { return {value ? 1U : 0U}; }

bool is_less(Integer left, Integer right) {
  return left.is_unsigned || right.is_unsigned ? left.bits < right.bits
                                               : left.as_signed() < right.as_signed();
}

/// Empty where the result is undefined.
std::optional<Integer> divide(Integer left, Integer right, bool gives_remainder) {
  if (right.bits == 0) return std::nullopt;
  if (left.is_unsigned || right.is_unsigned)
    return Integer{gives_remainder ? left.bits % right.bits : left.bits / right.bits, true};
  const int64_t dividend = left.as_signed(), divisor = right.as_signed();
  if (dividend == INT64_MIN && divisor == -1) return std::nullopt;
  return Integer{static_cast<uint64_t>(gives_remainder ? dividend % divisor : dividend / divisor)};
}

std::optional<Integer> shift(Integer left, Integer right, bool is_leftward) {
  if (right.bits >= 64) return std::nullopt;
  if (is_leftward) return Integer{left.bits << right.bits, left.is_unsigned};
  return Integer{
      left.is_unsigned ? left.bits >> right.bits : static_cast<uint64_t>(left.as_signed() >> right.bits),
      left.is_unsigned};
}

std::optional<Integer> apply(std::string_view op, Integer left, Integer right) {
  const uint64_t a = left.bits, b = right.bits;
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  if (op == "||") return truth(a != 0 || b != 0);
  if (op == "&&") return truth(a != 0 && b != 0);
  if (op == "==" || op == "!=") return truth((a == b) == (op == "=="));
  if (op == "<" || op == ">=") return truth(is_less(left, right) == (op == "<"));
  if (op == ">" || op == "<=") return truth(is_less(right, left) == (op == ">"));
  if (op == "<<" || op == ">>") return shift(left, right, op == "<<");
  if (op == "/" || op == "%") return divide(left, right, op == "%");
  if (op == "|") return Integer{a | b, is_unsigned};
  if (op == "^") return Integer{a ^ b, is_unsigned};
  if (op == "&") return Integer{a & b, is_unsigned};
  if (op == "*") return Integer{a * b, is_unsigned};
  return Integer{op == "+" ? a + b : a - b, is_unsigned};
}

std::optional<Integer> literal(std::string_view text) {
  if (text.size() == 3 && text[0] == '\'' && text[1] >= ' ' && text[1] <= '~')
    return Integer{static_cast<uint64_t>(text[1])};
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const bool is_binary = text.starts_with("0b") || text.starts_with("0B");
  const int base = is_hexadecimal ? 16 : is_binary ? 2 : text.starts_with('0') ? 8 : 10;
  const char* end = text.data() + text.size();
  uint64_t bits = 0;
  const auto parsed = std::from_chars(text.data() + (is_hexadecimal || is_binary ? 2 : 0), end, bits, base);
  const std::string_view suffix(parsed.ptr, end);
  if (parsed.ec != std::errc{} || suffix.size() > 3 || suffix.find_first_not_of("uUlL") != suffix.npos)
    return std::nullopt;
  return Integer{bits, suffix.find_first_of("uU") != suffix.npos || bits > INT64_MAX};
}

/// `is_evaluated` is false in an operand that `&&`, `||` or `?:` short-circuits.
class CEvaluator {
 public:
  CEvaluator(Tokens tokens, Context& context) : tokens_(tokens), context_(context) {}

  bool run() {
    const Integer value = conditional(true);
    if (!tokens_.empty()) stop();
    return value.bits != 0;
  }

 private:
  [[noreturn]] void stop() { context_.stop("#if", "an expression that is malformed or undefined"); }

  Token take() {
    if (tokens_.empty()) stop();
    const Token token = tokens_.front();
    tokens_ = tokens_.subspan(1);
    return token;
  }

  Integer conditional(bool is_evaluated) {
    const Integer condition = binary(1, is_evaluated);
    if (tokens_.empty() || !tokens_.front().is('?')) return condition;
    take();
    if (++depth_ > max_nesting) stop();
    const Integer yes = conditional(is_evaluated && condition.bits != 0);
    if (!take().is(':')) stop();
    const Integer no = conditional(is_evaluated && condition.bits == 0);
    --depth_;
    return {condition.bits != 0 ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
  }

  Integer binary(int min_precedence, bool is_evaluated) {
    Integer left = unary(is_evaluated);
    while (!tokens_.empty() && precedence_of(tokens_.front()) >= min_precedence) {
      const Token op = take();
      const bool is_decided = op.is(left.bits != 0 ? "||" : "&&");
      const Integer right = binary(precedence_of(op) + 1, is_evaluated && !is_decided);
      const std::optional<Integer> result = apply(op.text(), left, right);
      if (!result && is_evaluated) stop();
      left = result.value_or(Integer{0, left.is_unsigned || right.is_unsigned});
    }
    return left;
  }

  Integer unary(bool is_evaluated) {
    if (++depth_ > max_nesting) stop();
    const Integer value = operand(take(), is_evaluated);
    --depth_;
    return value;
  }

  Integer operand(const Token& token, bool is_evaluated) {
    if (token.is('!')) return truth(unary(is_evaluated).bits == 0);
    if (token.is('+') || token.is('-') || token.is('~')) {
      const auto [bits, is_unsigned] = unary(is_evaluated);
      return {token.is('+') ? bits : token.is('-') ? 0 - bits : ~bits, is_unsigned};
    }
    if (token.is('(')) {
      const Integer value = conditional(is_evaluated);
      if (!take().is(')')) stop();
      return value;
    }
    if (token.is_identifier()) return truth(token.is("true"));
    const std::optional<Integer> value = literal(token.text());
    if (!value) stop();
    return *value;
  }

  Tokens tokens_;
  Context& context_;
  uint32_t depth_ = 0;
};

}  // namespace

bool holds_in_c(Tokens tokens, Context& context) { return CEvaluator(tokens, context).run(); }

}  // namespace baker::source
