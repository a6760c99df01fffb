#pragma once

#include <filesystem>
#include <functional>

#include "rayface/exchange.hpp"
#include "session/session.hpp"

namespace rayface::cli {

/// The options and steps that `radiosity` and `thermal` share.
class Solver {
 public:
  /// `common` must outlive this.
  explicit Solver(const CommonOptions& common) : common_(&common) {}

  void add_options(Parser& parser);

  /// Reads the matrix, if there is one, and prepares the scene.
  [[nodiscard]] Scene prepare(Session& session);
  /// Runs `query` as the session's trace.
  void solve(Session& session, const std::function<ExchangeReport(const ExchangeOptions&)>& query);
  /// Ends the session, and logs how the solver fared.
  void report(Session& session) const;

 private:
  [[nodiscard]] std::uint64_t likely_rays(std::uint64_t faces) const;

  const CommonOptions* common_;
  ExchangeOptions options_;
  std::filesystem::path matrix_file_;
  ViewFactors matrix_;
  ExchangeReport report_;
};

}  // namespace rayface::cli
