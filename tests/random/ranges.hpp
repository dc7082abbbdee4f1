// Patterns, in the notation of grammar.hpp, whose result is decided or nearly decided by value ranges or
// known bits.
//
// A pattern starts from an expression with a few possible values and applies operations to it. The set of
// possible values is computed alongside, so each constant can be chosen on or beside a bound of that set. The
// set is small, so the bounds also occur when the program runs.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "tests/random/choices.hpp"

namespace baker::test::grammar {

class RangePattern {
 public:
  /// `type` is 'b' for a comparison, or 'u'.
  static std::string make(Choices& choices, char type) {
    RangePattern pattern(choices);
    for (size_t steps = choices.below(4); steps > 0; --steps) pattern.step();
    if (type == 'b') return pattern.comparison();
    pattern.bounding_step();
    return fmt::format("uint({}({}))", pattern.now_.type == 'f' ? "int" : "", pattern.now_.text);
  }

 private:
  struct Narrow {
    char type;  ///< 'u', 'i', or 'f' for a float that holds a whole number.
    std::string text;
    std::vector<int64_t> values;  ///< Every value that it can have.
  };

  // clang-format off
  static inline const std::vector<Narrow> sources = {
    {'u', "($u & 3u)", {0, 1, 2, 3}},
    {'u', "($u & 5u)", {0, 1, 4, 5}},
    {'u', "($u & 0x80000001u)", {0, 1, 0x80000000, 0x80000001}},
    {'u', "($u | 0xfffffffcu)", {0xfffffffc, 0xfffffffd, 0xfffffffe, 0xffffffff}},
    {'u', "($u >> 30)", {0, 1, 2, 3}},
    {'u', "($u << 30)", {0, 0x40000000, 0x80000000, 0xc0000000}},
    {'u', "($u % 3u)", {0, 1, 2}},
    {'u', "($u / 0x60000000u)", {0, 1, 2}},
    {'u', "min($u, 2u)", {0, 1, 2}},
    {'u', "clamp($u, 0x7fffffffu, 0x80000001u)", {0x7fffffff, 0x80000000, 0x80000001}},
    {'u', "bitfieldExtract($u, 1, 2)", {0, 1, 2, 3}},
    {'u', "($b ? 7u : 8u)", {7, 8}},
    {'u', "uint($b)", {0, 1}},
    {'u', "(LANE & 7u)", {0, 1, 2, 3, 4, 5, 6, 7}},
    {'i', "($i & 3)", {0, 1, 2, 3}},
    {'i', "($i | -4)", {-4, -3, -2, -1}},
    {'i', "($i >> 30)", {-2, -1, 0, 1}},
    {'i', "($i / 0x40000000)", {-2, -1, 0, 1}},
    {'i', "clamp($i, -1, 2)", {-1, 0, 1, 2}},
    {'i', "sign($i)", {-1, 0, 1}},
    {'i', "bitfieldExtract($i, 0, 2)", {-2, -1, 0, 1}},
    {'i', "bitCount($u & 7u)", {0, 1, 2, 3}},
    {'i', "findMSB($u & 3u)", {-1, 0, 1}},
    {'i', "findLSB($u & 6u)", {-1, 1, 2}},
    {'f', "clamp($f, 1.0, 2.0)", {1, 2}},
    {'f', "min(abs($f), 2.0)", {0, 1, 2}},
    {'f', "max(min($f, 1.0), -2.0)", {-2, -1, 0, 1}},
    {'f', "step($f, $f)", {0, 1}},
    {'f', "sign($f)", {-1, 0, 1}},
    {'f', "float($u & 3u)", {0, 1, 2, 3}},
    {'f', "($b ? -1.0 : 3.0)", {-1, 3}},
  };
  // clang-format on

  explicit RangePattern(Choices& choices) : choices_(choices), now_(choices.pick(sources)) {}

  int64_t wrapped(int64_t value) const {
    if (now_.type == 'f') return value;
    return now_.type == 'u' ? int64_t{static_cast<uint32_t>(value)} : int64_t{static_cast<int32_t>(value)};
  }

  Narrow constant(int64_t value) const {
    value = wrapped(value);
    const std::string text = now_.type == 'u'     ? fmt::format("{}u", value)
                             : now_.type == 'f'   ? fmt::format("({}.0)", value)
                             : value == INT32_MIN ? "(-0x7fffffff - 1)"
                                                  : fmt::format("({})", value);
    return {now_.type, text, {value}};
  }

  int64_t near_a_bound() {
    const auto [low, high] = std::ranges::minmax(now_.values);
    const int64_t bound = choices_.chance(50) ? low : high;
    return wrapped(bound + static_cast<int64_t>(choices_.below(3)) - 1);
  }

  Narrow another_source() {
    for (;;) {
      if (const Narrow& source = choices_.pick(sources); source.type == now_.type) return source;
    }
  }

  /// In `format`, `{0}` is the expression so far and `{1}` is `right`.
  void apply(std::string_view format, const Narrow& right, int64_t (*operation)(int64_t, int64_t)) {
    std::vector<int64_t> results;
    for (const int64_t a : now_.values) {
      for (const int64_t b : right.values) results.push_back(wrapped(operation(a, b)));
    }
    now_.text = fmt::format(fmt::runtime(format), now_.text, right.text);
    now_.values = std::move(results);
  }

  /// It may push the values across the signed or the unsigned wrap-around.
  Narrow addend() {
    if (choices_.chance(35)) return another_source();
    if (now_.type == 'f' || choices_.chance(30)) return constant(choices_.pick<int64_t>({-2, -1, 1, 3}));
    const int64_t edge = choices_.chance(50) ? 0 : 0x80000000;
    return constant(edge - near_a_bound());
  }

  void step() {
    const size_t kind = choices_.below(9);
    if (kind < 2) return apply("({} + {})", addend(), [](int64_t a, int64_t b) { return a + b; });
    if (kind == 2) return apply("({1} - {0})", addend(), [](int64_t a, int64_t b) { return b - a; });
    if (kind == 3) return apply("(-{})", constant(0), [](int64_t a, int64_t) { return -a; });
    if (kind == 4) {
      const int64_t large = now_.type == 'f' ? 4 : 0x40000000;
      return apply("({} * {})", constant(choices_.pick<int64_t>({2, 3, now_.type == 'u' ? 6 : -2, large})),
                   [](int64_t a, int64_t b) { return a * b; });
    }
    if (kind == 5) return convert();
    if (kind == 6 && now_.type != 'u' && std::ranges::min(now_.values) != INT32_MIN)
      return apply("abs({})", constant(0), [](int64_t a, int64_t) { return a < 0 ? -a : a; });
    bounding_step();
  }

  void convert() {
    now_.type = now_.type == 'i' ? 'u' : 'i';
    apply(now_.type == 'u' ? "uint({})" : "int({})", constant(0), [](int64_t a, int64_t) { return a; });
  }

  /// An operation that does nothing, or gives a constant, if the values are within some bound.
  void bounding_step() {
    const size_t kind = choices_.below(now_.type == 'f' ? 3 : 10);
    const int64_t bound = near_a_bound();
    const auto min = [](int64_t a, int64_t b) { return std::min(a, b); };
    const auto max = [](int64_t a, int64_t b) { return std::max(a, b); };
    if (kind == 0) return apply("min({}, {})", constant(bound), min);
    if (kind == 1) return apply("max({}, {})", constant(bound), max);
    if (kind == 2) {
      const int64_t other = near_a_bound();
      apply("clamp({}, {}", constant(min(bound, other)), max);
      return apply("{}, {})", constant(max(bound, other)), min);
    }
    if (kind < 5) return division_step(constant(std::max<int64_t>(bound, 1)));
    bit_step(constant(choices_.pick<int64_t>({bound, ~bound, 1, 3, 4, 0x7fffffff, 0x80000000})));
  }

  void division_step(const Narrow& divisor) {
    // The remainder of a negative number is undefined.
    if (std::ranges::min(now_.values) >= 0 && choices_.chance(50))
      return apply("({} % {})", divisor, [](int64_t a, int64_t b) { return a % b; });
    apply("({} / {})", divisor, [](int64_t a, int64_t b) { return a / b; });
  }

  void bit_step(const Narrow& mask) {
    const Narrow shift = constant(choices_.pick<int64_t>({1, 2, 3, 29, 30, 31}));
    switch (choices_.below(6)) {
      case 0: return apply("({} << {})", shift, [](int64_t a, int64_t b) { return a << b; });
      case 1: return apply("({} >> {})", shift, [](int64_t a, int64_t b) { return a >> b; });
      case 2: return apply("({} | {})", mask, [](int64_t a, int64_t b) { return a | b; });
      case 3: return apply("({} ^ {})", mask, [](int64_t a, int64_t b) { return a ^ b; });
      default: return apply("({} & {})", mask, [](int64_t a, int64_t b) { return a & b; });
    }
  }

  std::string comparison() {
    std::string right = choices_.chance(15) ? another_source().text : constant(near_a_bound()).text;
    if (now_.type == 'f' && choices_.chance(30)) right += " + 0.5";
    const std::string relation = choices_.pick<std::string>({"<", "<=", ">", ">=", "==", "!="});
    return choices_.chance(75) ? fmt::format("({} {} {})", now_.text, relation, right)
                               : fmt::format("({} {} {})", right, relation, now_.text);
  }

  Choices& choices_;
  Narrow now_;
};

}  // namespace baker::test::grammar
