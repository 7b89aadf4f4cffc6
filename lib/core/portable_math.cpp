#include "demoforge/core/portable_math.h"

#include <cmath>

namespace demoforge::portable {

SineCosine sincos(double radians) {
  long double sine = 0;
  long double cosine = 0;
  sincosl(radians, &sine, &cosine);
  return {static_cast<double>(sine), static_cast<double>(cosine)};
}

double atan2(double y, double x) {
  return static_cast<double>(atan2l(y, x));
}

double pow(double base, double exponent) {
  return static_cast<double>(powl(base, exponent));
}

double wrap_angle(double radians) {
  const double remainder = std::fmod(radians, kTwoPi);
  const double wrapped = remainder < 0 ? remainder + kTwoPi : remainder;
  return wrapped >= kTwoPi ? 0 : wrapped;
}

double angle_difference(double a, double b) {
  return std::remainder(a - b, kTwoPi);
}

}  // namespace demoforge::portable
