// Each function moves its argument close to zero and sums a Taylor series there.
#include "compiler/optimize/evaluate_elementary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/optimize/evaluate_float.hpp"

namespace baker::ir::elementary {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

constexpr int series_terms = 12;

/// The sum of square^k / (2k + first)!, for |square| up to 1. With `first` 0 and 1, that is cosh(x) and
/// sinh(x)/x for x squared, and cos(x) and sin(x)/x for its negative.
double factorial_series(double square, int first) {
  double sum = 1;
  for (int k = series_terms; k > 0; --k) sum = 1 + sum * square / ((2 * k + first) * (2 * k + first - 1));
  return sum;
}

/// The sum of square^k / (2k + 1), for |square| up to 0.04: atanh x / x, and for a negative one atan x / x.
double odd_series(double square) {
  double sum = 0;
  for (int k = series_terms; k >= 0; --k) sum = 1.0 / (2 * k + 1) + sum * square;
  return sum;
}

/// The sine of x plus so many quarter turns. Cody and Waite's reduction: pi/2 comes in pieces of 33 bits,
/// whose products with the number of turns are exact.
double turned_sine(double x, int quarter_turns) {
  if (!(std::abs(x) <= 0x1p20)) return no_result;
  const double turns = std::round(x * (2 / pi));
  const double rest =
      turns == 0 ? x : x - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a6p-34 - turns * 0x1.3198a2e037073p-69;
  const int quadrant = static_cast<int>(turns) + quarter_turns;
  const double value =
      (quadrant & 1) != 0 ? factorial_series(-rest * rest, 0) : rest * factorial_series(-rest * rest, 1);
  return (quadrant & 2) != 0 ? -value : value;
}

}  // namespace

double sin(double x) { return turned_sine(x, 0); }
double cos(double x) { return turned_sine(x, 1); }
double tan(double x) { return sin(x) / cos(x); }

double asin(double x) { return std::abs(x) <= 1 ? atan2(x, std::sqrt((1 - x) * (1 + x))) : no_result; }
double acos(double x) { return std::abs(x) <= 1 ? atan2(std::sqrt((1 - x) * (1 + x)), x) : no_result; }

double atan(double x) {
  for (int halving = 0; halving < 3; ++halving) x /= 1 + std::sqrt(1 + x * x);
  return 8 * x * odd_series(-x * x);
}

double atan2(double y, double x) {
  if (x == 0) return y == 0 ? no_result : std::copysign(pi / 2, y);
  return x > 0 ? atan(y / x) : atan(y / x) + std::copysign(pi, y);
}

double sinh(double x) { return std::abs(x) < 1 ? x * factorial_series(x * x, 1) : (exp(x) - exp(-x)) / 2; }
double cosh(double x) { return (exp(x) + exp(-x)) / 2; }
double tanh(double x) { return std::abs(x) > 20 ? std::copysign(1.0, x) : sinh(x) / cosh(x); }

double asinh(double x) {
  const double root = std::sqrt(x * x + 1);
  return std::abs(x) < 1 ? atanh(x / root) : std::copysign(log(std::abs(x) + root), x);
}

double acosh(double x) { return x >= 1 ? log(x + std::sqrt((x - 1) * (x + 1))) : no_result; }

double atanh(double x) {
  if (!(std::abs(x) < 1)) return no_result;
  return std::abs(x) < 0.2 ? x * odd_series(x * x) : log((1 + x) / (1 - x)) / 2;
}

double exp(double x) { return exp2(x * log2e); }

double exp2(double x) {
  if (std::isnan(x)) return no_result;
  x = std::clamp(x, -1000.0, 1000.0);
  const double whole = std::round(x);
  const double rest = (x - whole) * ln2;
  return std::ldexp(factorial_series(rest * rest, 0) + rest * factorial_series(rest * rest, 1),
                    static_cast<int>(whole));
}

double log(double x) { return log2(x) * ln2; }

double log2(double x) {
  if (!(x > 0) || std::isinf(x)) return no_result;
  const int exponent = std::ilogb(x * std::numbers::sqrt2);
  const double near_one = std::ldexp(x, -exponent);
  const double ratio = (near_one - 1) / (near_one + 1);
  return exponent + 2 * log2e * ratio * odd_series(ratio * ratio);
}

double pow(double x, double y) { return x == 0 && y > 0 ? 0 : exp2(y * log2(x)); }

}  // namespace baker::ir::elementary
