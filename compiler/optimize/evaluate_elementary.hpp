// Elementary functions from +, -, *, / and sqrt alone, since a C library's differ in the last bit from one
// host to the next. They take floats and halves, the only widths that GLSL.std.450 defines them for, and are
// right to about thirteen digits. Outside its domain each gives a NaN.
#pragma once

namespace baker::ir::elementary {

/// The domain of these three ends at 2^20, far beyond where a device is accurate.
double sin(double x);
double cos(double x);
double tan(double x);

double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);

double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);

double exp(double x);
double exp2(double x);
double log(double x);
double log2(double x);
double pow(double x, double y);

}  // namespace baker::ir::elementary
