#include "demoforge/core/portable_math.h"

#include <cmath>

namespace demoforge::portable {

SineCosine sincos(double radians) {
  // glibc's own reduction to a quarter turn costs more than the sine. The first part of pi / 2 is
  // short enough for its multiples to be exact.
  constexpr long double kQuarterTurnHigh = 0x1.921fb544p+0L;
  constexpr long double kQuarterTurnLow = 0x1.0b4611a62633145cp-34L;
  const auto quarters = std::abs(radians) < 1e9
                            ? static_cast<int>(radians * (2 / kPi) + std::copysign(0.5, radians))
                            : 0;
  long double sine = 0;
  long double cosine = 0;
  sincosl(radians - quarters * kQuarterTurnHigh - quarters * kQuarterTurnLow, &sine, &cosine);
  const SineCosine near = {static_cast<double>(sine), static_cast<double>(cosine)};
  const SineCosine turned = (quarters & 1) != 0 ? SineCosine{near.cosine, -near.sine} : near;
  return (quarters & 2) != 0 ? SineCosine{-turned.sine, -turned.cosine} : turned;
}

double atan2(double y, double x) {
  return static_cast<double>(atan2l(y, x));
}

double exp(double exponent) {
  return static_cast<double>(expl(exponent));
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
