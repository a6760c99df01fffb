// Finds the parts of the faces that are not buried, and makes emitters of them.
#pragma once

#include <algorithm>
#include <vector>

#include "backend/transfer.hpp"
#include "scene/contact/cells.hpp"
#include "scene/contact/overlaps.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// The sides of the triangles, in the order of their emitters, and what is known of each.
struct Sources {
  struct Tally {
    std::uint32_t open_pieces;
    /// 1 if any of it is buried.
    std::uint32_t buried;
  };

  TriangleSide* side;
  Tally* tally;
};

struct OpenPiece {
  Subtriangle<float> part;
  /// Of its triangle's area.
  double share;
  std::uint32_t source;
};

/// A round of cells: each is judged, and then gives two cells to the next, or its open pieces.
struct CellRound {
  SceneView scene;
  Sources sources;
  bool two_sided;
  /// Null in the first round, whose cells are the sources themselves.
  const Cell* cells;
  bool may_cut, may_halve;
  Verdict* verdict;
  std::uint32_t* first_child;
  std::uint32_t* first_piece;

  [[nodiscard]] RF_INLINE Cell cell(std::uint32_t i) const {
    return cells != nullptr ? cells[i] : Cell::whole(i);
  }

  RF_INLINE void judge(std::uint32_t i) const {
    const Cell own = cell(i);
    const TriangleSide side = sources.side[own.source];
    const Verdict found = side == TriangleSide::none || own.size < 3
                              ? Verdict{Verdict::Kind::open, 0, 0}
                              : PlacedCell(scene, own, side, two_sided).judge(may_cut, may_halve);
    const bool is_open = found.kind == Verdict::Kind::open;
    verdict[i] = found;
    first_child[i] = is_open || found.kind == Verdict::Kind::buried ? 0 : 2;
    first_piece[i] = is_open && cells != nullptr ? max(own.size, 2U) - 2 : 0;
    if (first_piece[i] > 0) atomic_add(sources.tally[own.source].open_pieces, first_piece[i]);
    if (found.kind == Verdict::Kind::buried) atomic_max(sources.tally[own.source].buried, 1U);
  }

  RF_INLINE void pass_on(std::uint32_t i, Cell* children, OpenPiece* pieces) const {
    const Cell own = cell(i);
    if (first_child[i + 1] > first_child[i]) {
      PlacedCell(scene, own, sources.side[own.source], two_sided)
          .split(verdict[i], children + first_child[i]);
    }
    for (std::uint32_t k = 0; k < first_piece[i + 1] - first_piece[i]; ++k) {
      const auto [a, b, c] = own.fan(k);
      const auto rounded = [](const Barycentric<double>& p) {
        return Barycentric<float>{static_cast<float>(p.b), static_cast<float>(p.c)};
      };
      pieces[first_piece[i] + k] = {{rounded(a), rounded(b), rounded(c)},
                                    abs((b.b - a.b) * (c.c - a.c) - (b.c - a.c) * (c.b - a.b)),
                                    own.source};
    }
  }
};

/// Cuts the sources until no cell is cut, and returns the open pieces of those that were.
template <Executor E>
Buffer<OpenPiece> cut_sources(E& executor, const SceneView& scene, const Sources& sources,
                              std::uint32_t count, bool two_sided) {
  // Past these limits, which only a tangle reaches, cells are taken as they are.
  constexpr int kMostRounds = 96;
  constexpr int kHalvingRounds = 24;
  std::uint64_t cells_left =
      std::min<std::uint64_t>(std::uint64_t{8} * count + (1U << 22), 1U << 29);
  std::vector<Buffer<OpenPiece>> found;
  std::size_t total = 0;
  Buffer<Cell> cells;
  for (int number = 0; count > 0; ++number) {
    const auto verdicts = executor.template allocate<Verdict>(count);
    const auto starts = executor.template allocate<std::uint32_t>(2 * (std::size_t{count} + 1));
    const bool may_cut =
        number == 0 || (number < kMostRounds && 2 * std::uint64_t{count} <= cells_left);
    const CellRound round{scene,           sources,       two_sided,
                          cells.data(),    may_cut,       number < kHalvingRounds,
                          verdicts.data(), starts.data(), starts.data() + count + 1};
    executor.for_each("judge cells", count, [=] RF_SHARED(std::uint32_t i) { round.judge(i); });
    auto children =
        executor.template allocate<Cell>(sizes_to_starts(executor, round.first_child, count));
    found.push_back(
        executor.template allocate<OpenPiece>(sizes_to_starts(executor, round.first_piece, count)));
    Cell* const child = children.data();
    OpenPiece* const piece = found.back().data();
    executor.for_each("split cells", count,
                      [=] RF_SHARED(std::uint32_t i) { round.pass_on(i, child, piece); });
    total += found.back().size();
    count = children.size();
    cells_left -= std::min<std::uint64_t>(count, cells_left);
    cells = std::move(children);
  }

  auto pieces = executor.template allocate<OpenPiece>(total);
  OpenPiece* next = pieces.data();
  for (const Buffer<OpenPiece>& some : found) {
    if (some.size() > 0) executor.copy(some.data(), some.size(), next);
    next += some.size();
  }
  return pieces;
}

/// Fills the arrays of one emitter from its sources' pieces.
struct OpenEmitterStep {
  Faces faces;
  Emitters whole;
  std::uint32_t sides;
  const double* face_area;
  Sources sources;
  /// The open pieces in the order of their sources, and where each source's start.
  const OpenPiece* pieces;
  const std::uint32_t* order;
  const std::uint32_t* first_found;
  /// Where each source's pieces start in the result.
  const std::uint32_t* first_kept;

  std::uint32_t* first_piece;
  float* area;
  double* open_area;
  std::uint32_t* triangle;
  std::uint32_t* area_before;
  Subtriangle<float>* part;

  /// Calls `visit(place in the result, triangle, OpenPiece, area in the frame)`.
  template <class Visit>
  RF_INLINE void for_each_piece(std::uint32_t first, std::uint32_t end, Visit visit) const {
    for (std::uint32_t source = first; source < end; ++source) {
      if (first_kept[source] == first_kept[source + 1]) continue;
      const std::uint32_t index = index_of(sources.side[source]);
      const double size = length(faces.exact_triangle(index).area_vector()) / 2;
      for (std::uint32_t k = 0; k < first_kept[source + 1] - first_kept[source]; ++k) {
        const OpenPiece piece = sources.tally[source].buried != 0
                                    ? pieces[order[first_found[source] + k]]
                                    : OpenPiece{{{0, 0}, {1, 0}, {0, 1}}, 1, source};
        visit(first_kept[source] + k, index, piece, piece.share * size);
      }
    }
  }

  RF_INLINE void operator()(std::uint32_t entry) const {
    const std::uint32_t face = entry / sides;
    const std::uint32_t count = whole.first_piece[face + 1] - whole.first_piece[face];
    const std::uint32_t first = sides * whole.first_piece[face] + entry % sides * count;
    first_piece[entry] = first_kept[first];
    if (entry + 1 == sides * faces.count) first_piece[entry + 1] = first_kept[first + count];

    bool is_whole = true;
    for (std::uint32_t i = first; i < first + count; ++i)
      is_whole = is_whole && sources.tally[i].buried == 0;
    double total = 0;
    for_each_piece(first, first + count,
                   [&](auto, auto, const OpenPiece&, double size) { total += size; });
    const double unit = faces.frame.unit;
    open_area[entry] = is_whole ? face_area[face] : min(total * unit * unit, face_area[face]);
    area[entry] = is_whole    ? whole.area[face]
                  : total > 0 ? max(static_cast<float>(total), FLT_MIN)
                              : 0;

    double before = 0;
    for_each_piece(
        first, first + count,
        [&](std::uint32_t place, std::uint32_t index, const OpenPiece& piece, double size) {
          triangle[place] = index;
          area_before[place] = total > 0 ? static_cast<std::uint32_t>(before / total * ~0U) : 0;
          if (part != nullptr) part[place] = piece.part;
          before += size;
        });
  }
};

template <Executor E>
OpenParts find_open_parts(E& executor, const PreparedScene& scene, bool two_sided) {
  const Emitters whole = scene.emitters.view();
  const std::uint32_t sides = two_sided ? 2 : 1;
  const std::uint32_t count = sides * scene.emitters.triangle.size();
  const std::size_t entries = sides * scene.areas.size();
  constexpr std::uint64_t kBytesPerSource = 72;
  executor.require_memory(count * kBytesPerSource, scene_of(scene.areas.size()),
                          E::kOnHost ? kTooLargeForHost : kTooLargeForCard);
  const auto source_sides = executor.template allocate<TriangleSide>(count);
  const auto tallies = zeros<Sources::Tally>(executor, count);
  const Sources sources{source_sides.data(), tallies.data()};
  executor.for_each("list sources", entries, [=] RF_SHARED(std::uint32_t entry) {
    const std::uint32_t first = whole.first_piece[entry / sides];
    const std::uint32_t size = whole.first_piece[entry / sides + 1] - first;
    for (std::uint32_t i = 0; i < size; ++i) {
      const std::uint32_t index = whole.triangle[first + i];
      sources.side[sides * first + entry % sides * size + i] =
          index != kNoTriangle ? side_of<TriangleSide>(index, entry % sides != 0)
                               : TriangleSide::none;
    }
  });
  const Buffer<OpenPiece> pieces = cut_sources(executor, scene.view(), sources, count, two_sided);

  const auto keys = executor.template allocate<std::uint64_t>(pieces.size());
  const auto order = executor.template allocate<std::uint32_t>(pieces.size());
  const auto starts = executor.template allocate<std::uint32_t>(2 * (std::size_t{count} + 1));
  const OpenPiece* const piece = pieces.data();
  std::uint64_t* const key = keys.data();
  std::uint32_t* const number = order.data();
  std::uint32_t* const first_found = starts.data();
  std::uint32_t* const first_kept = first_found + count + 1;
  executor.for_each("key pieces", pieces.size(), [=] RF_SHARED(std::uint32_t i) {
    key[i] = piece[i].source;
    number[i] = i;
  });
  executor.sort_by_key(key, number, pieces.size());
  executor.for_each("count open pieces", count, [=] RF_SHARED(std::uint32_t i) {
    const Sources::Tally tally = sources.tally[i];
    first_found[i] = tally.open_pieces;
    first_kept[i] = tally.buried != 0                       ? tally.open_pieces
                    : sources.side[i] != TriangleSide::none ? 1
                                                            : 0;
  });
  executor.exclusive_sum(first_found, count);
  const std::uint32_t kept = sizes_to_starts(executor, first_kept, count);

  EmitterBuffers open{executor.template allocate<std::uint32_t>(entries + 1),
                      executor.template allocate<float>(entries),
                      executor.template allocate<std::uint32_t>(kept),
                      executor.template allocate<std::uint32_t>(kept),
                      {},
                      two_sided,
                      true};
  if (pieces.size() > 0) open.part = executor.template allocate<Subtriangle<float>>(kept);
  const auto face_areas = executor.share(std::span<const double>(scene.areas));
  const auto areas = executor.template allocate<double>(entries);
  executor.for_each("fill emitters", entries,
                    OpenEmitterStep{scene.faces.view(), whole, sides, face_areas.data(), sources,
                                    piece, number, first_found, first_kept, open.first_piece.data(),
                                    open.area.data(), areas.data(), open.triangle.data(),
                                    open.area_before.data(), open.part.data()});
  return {std::move(open), download(executor, areas)};
}

template <Executor E>
std::vector<FaceContact> find_contacts(E& executor, const PreparedScene& scene) {
  const SceneView view = scene.view();
  const Faces faces = view.faces;
  const auto contacts = executor.template allocate<FaceContact>(faces.count);
  FaceContact* const contact = contacts.data();
  executor.for_each("start contacts", faces.count, [=] RF_SHARED(std::uint32_t face) {
    contact[face] = {kNoFace, kNoFace};
  });
  for_each_overlap(executor, view, nullptr,
                   [=] RF_SHARED(std::uint32_t a, std::uint32_t b, bool opposed) {
                     const std::uint32_t first = faces.face_of(a);
                     const std::uint32_t second = faces.face_of(b);
                     if (first == second || !are_coplanar(faces, a, b)) return false;
                     const std::uint32_t upper = faces.lies_on(first, second) ? first : second;
                     const std::uint32_t lower = first ^ second ^ upper;
                     atomic_min(opposed ? contact[upper].opposite : contact[upper].below, lower);
                     if (opposed) atomic_min(contact[lower].opposite, upper);
                     return true;
                   });
  return download(executor, contacts);
}

}  // namespace rayface
