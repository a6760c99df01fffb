// Solves x = gain * (arriving + S x) for a symmetric matrix S of exchange areas. Divided by the
// gain, these equations are symmetric and positive definite, and the gain is their preconditioner.
// Plain bouncing needs steps in proportion to 1 / (1 - reflectance); conjugate gradients (Hestenes
// and Stiefel 1952) need at most its root, and far fewer in a room whose light mixes well.
#pragma once

#include "backend/total.hpp"
#include "backend/transfer.hpp"
#include "solve/tiled_matrix.hpp"

namespace rayface::solve {

template <class Executor>
class ConjugateGradients {
 public:
  /// Starts from x = 0. The matrix and the gain must outlive the solver. `gain * arriving` should
  /// be near 1.
  ConjugateGradients(Executor& executor, const TiledMatrix& matrix, const Channels* gain,
                     Buffer<Channels> arriving)
      : executor_(executor),
        matrix_(matrix),
        gain_(gain),
        x_(zeros<Channels>(executor, matrix.rows)),
        lack_(std::move(arriving)),
        change_(zeros<Channels>(executor, matrix.rows)),
        direction_(zeros<Vec3f>(executor, matrix.vector_size())),
        first_energy_(advance({}, zeros<Channels>(executor, 1))),
        energy_(first_energy_) {}

  /// For each channel, the error in the equations as a share of what it was at the start.
  [[nodiscard]] Channels residual() const {
    const Channels squares = over(energy_, first_energy_);
    return {sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)};
  }

  /// Improves the channels whose residual is above `goal`.
  void step(double goal) {
    turn(over(energy_, last_energy_));
    const Channels left = residual();
    const Channels active{left.x > goal ? 1.0 : 0, left.y > goal ? 1.0 : 0,
                          left.z > goal ? 1.0 : 0};
    last_energy_ = times(active, energy_);
    energy_ = advance(last_energy_, curvature());
  }

  [[nodiscard]] Buffer<Channels> solution() && { return std::move(x_); }

  // The parts of a step. nvcc allows their lambdas only in public functions.

  /// The direction is rounded to float, which halves what the product has to gather. That only
  /// bends the search a little: the lack stays exact for the step that is taken.
  void turn(Channels carry) {
    const Channels* const gain = gain_;
    const Channels* const lack = lack_.data();
    Vec3f* const direction = direction_.data();
    executor_.for_each("turn direction", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      direction[row] = convert<float>(times(gain[row], lack[row]) +
                                      times(carry, convert<double>(direction[row])));
    });
  }

  /// Finds the change that the direction makes in the equations, and returns their inner product.
  /// That stays on the back end, so that a step waits for it only once.
  Buffer<Channels> curvature() {
    const Tiles tiles = matrix_.view();
    const Channels* const gain = gain_;
    const Vec3f* const direction = direction_.data();
    Channels* const change = change_.data();
    multiply(executor_, matrix_, direction);
    executor_.for_each("join segments", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      change[row] = over(convert<double>(direction[row]), gain[row]) - tiles.row_sum(row);
    });
    return total_in_place<Channels>(executor_, matrix_.rows, [=] RF_SHARED(std::size_t row) {
      return times(convert<double>(direction[row]), change[row]);
    });
  }

  /// Moves along the direction, and returns the square of the error that is left.
  Channels advance(Channels energy, const Buffer<Channels>& curvatures) {
    const Channels* const curvature = curvatures.data();
    const Channels* const gain = gain_;
    const Vec3f* const direction = direction_.data();
    const Channels* const change = change_.data();
    Channels* const x = x_.data();
    Channels* const lack = lack_.data();
    return total<Channels>(executor_, matrix_.rows, [=] RF_SHARED(std::size_t row) {
      const Channels length = over(energy, *curvature);
      x[row] = x[row] + times(length, convert<double>(direction[row]));
      lack[row] = lack[row] - times(length, change[row]);
      return times(times(gain[row], lack[row]), lack[row]);
    });
  }

 private:
  Executor& executor_;
  const TiledMatrix& matrix_;
  const Channels* gain_;
  Buffer<Channels> x_, lack_, change_;
  Buffer<Vec3f> direction_;
  Channels first_energy_, energy_, last_energy_{};
};

}  // namespace rayface::solve
