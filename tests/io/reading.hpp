#pragma once

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "rayface/error.hpp"
#include "rayface/mesh.hpp"

namespace rayface::test {

/// The message of the InputError that `action` throws.
template <typename Action>
std::string input_error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

/// What `action` logs.
template <typename Action>
std::string log_of(const Action& action) {
  std::ostringstream log;
  spdlog::register_logger(std::make_shared<spdlog::logger>(
      "rayface", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
  const std::string error = input_error_of(action);
  spdlog::drop("rayface");
  return error == "no error" ? log.str() : error;
}

/// Each face's name, spelt out.
inline std::vector<std::string> names_of(const Labels& labels) {
  std::vector<std::string> names;
  names.reserve(labels.of_face.size());
  for (const std::uint32_t index : labels.of_face) names.push_back(labels.names.at(index));
  return names;
}

inline std::vector<Point> corners_of(const Mesh& mesh, std::size_t face) {
  std::vector<Point> corners;
  for (const std::uint32_t vertex : mesh.face(face)) corners.push_back(mesh.vertices.at(vertex));
  return corners;
}

}  // namespace rayface::test
