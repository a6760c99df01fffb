#include "io/read/labeller.hpp"

#include <iterator>
#include <utility>

#include "backend/reserve.hpp"

namespace rayface::read {

void Labeller::start(std::size_t first_face, std::string_view name) {
  if (!std::exchange(has_started_, true)) reserve_paged_in(of_face_, likely_faces_);
  if (name == current_) return;
  label_up_to(first_face);
  current_ = name;
}

Labels Labeller::finish(std::size_t face_count) && {
  if (!has_started_) return {.names = {""}, .of_face = {}};
  label_up_to(face_count);
  return {.names = {std::move_iterator(names_.begin()), std::move_iterator(names_.end())},
          .of_face = std::move(of_face_)};
}

void Labeller::label_up_to(std::size_t end_face) {
  if (end_face == of_face_.size()) return;
  names_.push_back(current_);
  const auto [entry, is_new] = index_of_.try_emplace(names_.back(), names_.size() - 1);
  if (!is_new) names_.pop_back();
  of_face_.resize(end_face, entry->second);
}

}  // namespace rayface::read
