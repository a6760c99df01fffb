#pragma once

#include "kernels/math/lanes.hpp"

namespace rayface {

template <class T>
struct Vec3 {
  T x, y, z;

  RF_INLINE T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  /// A copy with one coordinate replaced.
  [[nodiscard]] RF_INLINE Vec3 with(int axis, T value) const {
    return {axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z};
  }

  friend RF_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend RF_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend RF_INLINE Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
  friend RF_INLINE Vec3 operator*(const Vec3& a, T factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
  }
  friend RF_INLINE bool operator==(const Vec3& a, const Vec3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class To, class From>
RF_INLINE Vec3<To> convert(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

template <class T>
RF_INLINE Vec3<T> splat(T value) {
  return {value, value, value};
}

/// One ray's vector.
template <class Real>
RF_INLINE Vec3f lane(const Vec3<Real>& packet, int index) {
  return {lane(packet.x, index), lane(packet.y, index), lane(packet.z, index)};
}

template <class T>
RF_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
RF_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
RF_INLINE T length(const Vec3<T>& a) {
  return sqrt(dot(a, a));
}

/// `a * b + c` for each coordinate, rounded once.
template <class T>
RF_INLINE Vec3<T> multiply_add(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c) {
  return {fma(a.x, b.x, c.x), fma(a.y, b.y, c.y), fma(a.z, b.z, c.z)};
}

template <class T>
RF_INLINE Vec3<T> advance(const Vec3<T>& base, const Vec3<T>& step, T amount) {
  return multiply_add(step, splat(amount), base);
}

template <class T>
RF_INLINE Vec3<T> abs(const Vec3<T>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}

template <class T>
RF_INLINE Vec3<T> lower(const Vec3<T>& a, const Vec3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
RF_INLINE Vec3<T> upper(const Vec3<T>& a, const Vec3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
RF_INLINE T smallest(const Vec3<T>& a) {
  return min(min(a.x, a.y), a.z);
}

template <class T>
RF_INLINE T largest(const Vec3<T>& a) {
  return max(max(a.x, a.y), a.z);
}

}  // namespace rayface
