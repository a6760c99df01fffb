// Cosine-weighted directions, from arithmetic that gives the same bits on every back end.
#pragma once

#include "kernels/trace/contact.hpp"

namespace rayface {

template <class Real>
struct DiscPoint {
  Real x, y;
};

/// The point of the unit circle after `turns` of a full turn, for 0 to 1.
template <class Real>
RF_INLINE DiscPoint<Real> circle_point(Real turns) {
  // Taylor series for half the angle, taken within a quarter turn of 0, then doubled.
  const Real half = (turns - 0.5F) * 3.14159265F;
  const Real s = half * half;
  const auto term = [&](Real sum, float factor) { return fma(sum, s, Real(factor)); };
  const Real sine =
      half *
      term(term(term(term(term(Real(-1 / 39916800.0F), 1 / 362880.0F), -1 / 5040.0F), 1 / 120.0F),
                -1 / 6.0F),
           1);
  const Real cosine = term(
      term(
          term(term(term(term(Real(1 / 479001600.0F), -1 / 3628800.0F), 1 / 40320.0F), -1 / 720.0F),
               1 / 24.0F),
          -0.5F),
      1);
  return {(cosine - sine) * (cosine + sine), 2.0F * sine * cosine};
}

/// Maps the unit square onto the hemisphere around z. Polar coordinates keep the costly, flat rays
/// apart from the others.
template <class Real>
RF_INLINE Vec3<Real> cosine_direction(Real u, Real v) {
  const DiscPoint<Real> around = circle_point(u);
  const Real radius = sqrt(Real(1) - v);
  return {around.x * radius, around.y * radius, max(sqrt(v), Real(kMinCosine))};
}

/// Turns a direction around z into one around `normal`, in the basis of Duff et al. (2017).
template <class Real>
RF_INLINE Vec3<Real> around_normal(const Vec3<Real>& local, const Vec3<Real>& normal) {
  const Real sign = select(normal.z < 0.0F, Real(-1), Real(1));
  const Real scale = Real(-1) / (sign + normal.z);
  const Real mixed = normal.x * normal.y * scale;
  const Vec3<Real> tangent{fma(sign * normal.x, normal.x * scale, Real(1)), sign * mixed,
                           -sign * normal.x};
  const Vec3<Real> bitangent{mixed, fma(normal.y, normal.y * scale, sign), -normal.y};
  return advance(advance(normal * local.z, tangent, local.x), bitangent, local.y);
}

}  // namespace rayface
