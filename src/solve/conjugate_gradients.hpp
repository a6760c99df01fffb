// Solves x = gain * (arriving + S x) for a symmetric matrix S of exchange areas. Divided by the
// gain, these equations are symmetric and positive definite, and the gain is their preconditioner.
// Plain bouncing needs steps in proportion to 1 / (1 - reflectance); conjugate gradients (Hestenes
// and Stiefel 1952) need at most its root, and far fewer in a room whose light mixes well.
#pragma once

#include "backend/total.hpp"
#include "backend/transfer.hpp"
#include "solve/tiled_matrix.hpp"

namespace rayface::solve {

template <Executor E>
class ConjugateGradients {
 public:
  /// Starts from x = 0. The matrix must outlive the solver. `gain * arriving` should
  /// be near 1.
  ConjugateGradients(E& executor, const TiledMatrix& matrix, Buffer<Channels> gain,
                     Buffer<Channels> arriving)
      : executor_(executor),
        matrix_(matrix),
        gain_(std::move(gain)),
        x_(zeros<Channels>(executor, matrix.rows)),
        residual_(std::move(arriving)),
        product_(zeros<Channels>(executor, matrix.rows)),
        direction_(zeros<Vec3f>(executor, matrix.vector_size())),
        first_rz_(advance({}, zeros<Channels>(executor, 1))),
        rz_(first_rz_) {}

  /// For each channel, the error in the equations as a share of what it was at the start.
  [[nodiscard]] Channels relative_residual() const {
    const Channels squares = over(rz_, first_rz_);
    return {sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)};
  }

  /// Improves the channels whose residual is above `goal`.
  void step(double goal) {
    update_direction(over(rz_, last_rz_));
    const Channels left = relative_residual();
    const Channels active{left.x > goal ? 1.0 : 0, left.y > goal ? 1.0 : 0,
                          left.z > goal ? 1.0 : 0};
    last_rz_ = times(active, rz_);
    rz_ = advance(last_rz_, curvature());
  }

  [[nodiscard]] Buffer<Channels> solution() && { return std::move(x_); }

  // The parts of a step. nvcc allows their lambdas only in public functions.

  /// The direction is rounded to float, which halves what the product has to gather. That only
  /// bends the search a little: the residual stays exact for the step that is taken.
  void update_direction(Channels beta) {
    const Channels* const gain = gain_.data();
    const Channels* const residual = residual_.data();
    Vec3f* const direction = direction_.data();
    executor_.for_each("update direction", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      direction[row] = convert<float>(times(gain[row], residual[row]) +
                                      times(beta, convert<double>(direction[row])));
    });
  }

  /// Multiplies the direction by the equations' matrix, and returns their inner product.
  /// That stays on the back end, so that a step waits for it only once.
  Buffer<Channels> curvature() {
    const Tiles tiles = matrix_.view();
    const Channels* const gain = gain_.data();
    const Vec3f* const direction = direction_.data();
    Channels* const product = product_.data();
    multiply(executor_, matrix_, direction);
    executor_.for_each("join segments", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      product[row] = over(convert<double>(direction[row]), gain[row]) - tiles.row_sum(row);
    });
    return total_in_place<Channels>(executor_, matrix_.rows, [=] RF_SHARED(std::size_t row) {
      return times(convert<double>(direction[row]), product[row]);
    });
  }

  /// Moves along the direction, and returns r·z for the residual r that is left.
  Channels advance(Channels rz, const Buffer<Channels>& curvatures) {
    const Channels* const curvature = curvatures.data();
    const Channels* const gain = gain_.data();
    const Vec3f* const direction = direction_.data();
    const Channels* const product = product_.data();
    Channels* const x = x_.data();
    Channels* const residual = residual_.data();
    return total<Channels>(executor_, matrix_.rows, [=] RF_SHARED(std::size_t row) {
      const Channels alpha = over(rz, *curvature);
      x[row] = x[row] + times(alpha, convert<double>(direction[row]));
      residual[row] = residual[row] - times(alpha, product[row]);
      return times(times(gain[row], residual[row]), residual[row]);
    });
  }

 private:
  E& executor_;
  const TiledMatrix& matrix_;
  Buffer<Channels> gain_, x_, residual_, product_;
  Buffer<Vec3f> direction_;
  /// r·z, where z is the preconditioned residual.
  Channels first_rz_, rz_, last_rz_{};
};

}  // namespace rayface::solve
