#pragma once

#include <numbers>

// glibc picks its double-precision sin, exp and pow by CPU, and their last bits differ. These work
// in long double, which has one implementation, and round once: nearly always correctly.
namespace demoforge::portable {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kTwoPi = 2 * kPi;

struct SineCosine {
  double sine;
  double cosine;
};

SineCosine sincos(double radians);
double atan2(double y, double x);
double exp(double exponent);
double pow(double base, double exponent);

// Into [0, 2 pi).
double wrap_angle(double radians);
// a - b, into [-pi, pi].
double angle_difference(double a, double b);

}  // namespace demoforge::portable
