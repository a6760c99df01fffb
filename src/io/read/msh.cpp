// Gmsh's MSH format, versions 2 and 4.1, as text or binary.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>

#include "io/read/binary.hpp"
#include "io/read/formats.hpp"
#include "io/read/limits.hpp"
#include "io/read/mesh_builder.hpp"
#include "io/read/numbers.hpp"
#include "rayface/elements.hpp"

namespace rayface::read {
namespace {

struct ElementType {
  int dimension;
  /// The corners come first among the nodes.
  std::size_t corners, nodes;
};

/// Gmsh's numbers for the elements of up to fifth order.
const std::map<int, ElementType>& element_types() {
  static const auto types = [] {
    std::map<int, ElementType> table;
    const auto add = [&](int dimension, std::initializer_list<std::pair<int, std::size_t>> orders) {
      for (const auto& [type, nodes] : orders)
        table[type] = {dimension, orders.begin()->second, nodes};
    };
    add(0, {{15, 1}});
    add(1, {{1, 2}, {8, 3}, {26, 4}, {27, 5}, {28, 6}});
    add(2, {{2, 3}, {9, 6}, {20, 9}, {21, 10}, {22, 12}, {23, 15}, {24, 15}, {25, 21}});
    add(2, {{3, 4}, {10, 9}, {16, 8}, {36, 16}, {37, 25}, {38, 36}, {39, 12}, {40, 16}, {41, 20}});
    add(3, {{4, 4}, {11, 10}, {29, 20}, {30, 35}, {31, 56}, {32, 22}, {33, 28}, {137, 16}});
    add(3, {{7, 5},
            {14, 14},
            {19, 13},
            {118, 30},
            {119, 55},
            {120, 91},
            {125, 21},
            {126, 29},
            {127, 37}});
    add(3, {{6, 6},
            {13, 18},
            {18, 15},
            {90, 40},
            {91, 75},
            {106, 126},
            {111, 24},
            {112, 33},
            {113, 42}});
    add(3, {{5, 8},
            {12, 27},
            {17, 20},
            {92, 64},
            {93, 125},
            {94, 216},
            {99, 32},
            {100, 44},
            {101, 56}});
    return table;
  }();
  return types;
}

/// Walks through the file, whose numbers are text until its header says otherwise.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : unread_(bytes) {}

  [[noreturn]] void fail(const std::string& cause) const {
    throw ParseError(unread_.data(), cause);
  }
  [[nodiscard]] bool is_binary() const { return is_binary_; }
  [[nodiscard]] bool at_end() { return skip_space().empty(); }
  [[nodiscard]] bool at_heading() { return skip_space().starts_with('$'); }

  std::string_view line() {
    skip_space();
    return trim(cut_line(unread_));
  }

  /// Reads the number 1, which shows the byte order.
  void start_binary(bool has_short_sizes) {
    is_binary_ = true;
    has_short_sizes_ = has_short_sizes;
    is_big_endian_ = integer() != 1;
  }

  int integer() { return take<std::int32_t>(); }
  std::size_t size() { return has_short_sizes_ ? take<std::uint32_t>() : take<std::uint64_t>(); }
  double real() { return take<double>(); }
  void skip_reals(std::size_t count) {
    for (; count > 0; --count)
      is_binary_ ? static_cast<void>(real()) : static_cast<void>(take_token(unread_));
  }

  /// Moves past the line that ends a section. Unless `skips`, that must come next.
  void end_section(std::string_view heading, bool skips) {
    const std::string end = fmt::format("$End{}", heading.substr(1));
    const std::size_t place = skip_space().find(end);
    if (place == std::string_view::npos)
      throw ParseError(unread_.end(), "the file ends before " + quote(end));
    if (place > 0 && !skips) fail(quote(heading) + " holds more than its counts say");
    unread_.remove_prefix(place);
    cut_line(unread_);
  }

 private:
  std::string_view skip_space() {
    while (!unread_.empty() && static_cast<unsigned char>(unread_.front()) <= ' ')
      unread_.remove_prefix(1);
    return unread_;
  }

  template <class Number>
  Number take() {
    if (is_binary_ ? unread_.size() < sizeof(Number) : at_end()) fail("the file is cut short");
    if (!is_binary_) return take_number<Number>(unread_, unread_.data());
    unread_.remove_prefix(sizeof(Number));
    return load<Number>(unread_.data() - sizeof(Number), is_big_endian_);
  }

  std::string_view unread_;
  bool is_binary_ = false, is_big_endian_ = false, has_short_sizes_ = false;
};

/// The place of each node, by its tag. Tags are mostly dense, but need not be.
class NodeIndex {
 public:
  explicit NodeIndex(std::size_t dense_tags) : dense_tags_(dense_tags) {}

  /// Holds kUnknown until it is set.
  std::uint32_t& operator[](std::size_t tag) {
    if (tag >= dense_tags_) return sparse_.try_emplace(tag, kUnknown).first->second;
    if (tag >= dense_.size()) dense_.resize(tag + 1, kUnknown);
    return dense_[tag];
  }

  static constexpr std::uint32_t kUnknown = std::numeric_limits<std::uint32_t>::max();

 private:
  std::size_t dense_tags_;
  std::vector<std::uint32_t> dense_;
  std::unordered_map<std::size_t, std::uint32_t> sparse_;
};

/// A geometric entity. Its elements are listed once for each physical group, or for 0 if it has
/// none.
struct Entity {
  int tag = 0;
  std::vector<int> physical_tags{0};
};

/// The elements of one dimension, and the tags that hold from some of them on.
struct TaggedElements {
  struct Run {
    std::size_t first;
    int physical, entity;
  };
  Elements elements;
  std::vector<Run> runs;
};

class MshParser {
 public:
  explicit MshParser(const Text& file)
      : name_(file.name()), in_(file.view()), index_(file.view().size() / 8) {}

  Mesh parse() && {
    while (!in_.at_end()) {
      const std::string_view heading = in_.line();
      if (heading.starts_with("$NOD")) in_.fail(fmt::format("this is MSH version 1; {}", kAdvice));
      if (heading.starts_with('$')) in_.end_section(heading, !read_section(heading));
    }
    if (version_ == 0) fail(name_, "this is not a Gmsh file: it has no '$MeshFormat'");
    if (surfaces_.elements.size() + volumes_.elements.size() == 0)
      check_size(name_, {.vertices = nodes_.size()});
    add_names(surfaces_, 2, "Surface");
    add_names(volumes_, 3, "Volume");
    try {
      return make_mesh_from_elements(std::move(nodes_), surfaces_.elements, volumes_.elements);
    } catch (const InputError& error) {
      fail(name_, error.what());
    }
  }

 private:
  static constexpr const char* kAdvice = "save it as version 4.1 or 2.2";

  /// Returns whether the section is of a kind that is read.
  bool read_section(std::string_view heading) {
    if (version_ == 0 && heading != "$MeshFormat") return false;
    if (heading == "$MeshFormat") {
      read_format();
    } else if (heading == "$PhysicalNames") {
      read_names();
    } else if (version_ == 4 && (heading == "$Entities" || heading == "$PartitionedEntities")) {
      read_entities(heading != "$Entities");
    } else if (heading == "$Nodes" || heading == "$ParametricNodes") {
      version_ == 2 ? read_node_list(heading != "$Nodes") : read_node_blocks();
    } else if (heading == "$Elements") {
      version_ == 2 ? read_element_list() : read_element_blocks();
    } else {
      return false;
    }
    return true;
  }

  void read_format() {
    std::string_view words = in_.line();
    const char* const position = words.data();
    const auto version = take_number<double>(words, position);
    if (version != 4.1 && !(version >= 2 && version < 3)) {
      throw ParseError(position, fmt::format("this is MSH version {}; {}", version, kAdvice));
    }
    version_ = static_cast<int>(version);
    if (take_number<int>(words, position) != 0)
      in_.start_binary(take_number<int>(words, position) == 4);
  }

  /// A line is `dimension tag "name"`, in binary files too. Version 2.0 lacks the dimension.
  void read_names() {
    for (in_.line(); !in_.at_heading() && !in_.at_end();) {
      std::string_view words = in_.line();
      const char* const position = words.data();
      const int first = take_number<int>(words, position);
      const bool has_dimension = !trim(words).starts_with('"');
      const int tag = has_dimension ? take_number<int>(words, position) : first;
      std::string_view name = trim(words);
      if (name.starts_with('"')) name = name.substr(1, name.rfind('"') - 1);
      for (const int dimension : {2, 3}) {
        if (!has_dimension || dimension == first)
          physical_names_[{dimension, tag}] = valid_utf8(name);
      }
    }
  }

  std::vector<int> read_tags() {
    std::vector<int> tags;
    for (std::size_t left = in_.size(); left > 0; --left) tags.push_back(in_.integer());
    return tags;
  }

  void read_entities(bool are_partitioned) {
    if (are_partitioned) {
      in_.size();
      for (std::size_t ghosts = in_.size(); ghosts > 0; --ghosts) in_.integer(), in_.integer();
    }
    const std::array counts{in_.size(), in_.size(), in_.size(), in_.size()};
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::size_t i = 0; i < counts[dimension]; ++i) read_entity(dimension, are_partitioned);
    }
  }

  /// A partition's share of an entity takes its parent's tag. A cut between partitions has a parent
  /// of a higher dimension, whose groups are not its own.
  void read_entity(int dimension, bool is_partitioned) {
    const int tag = in_.integer();
    const bool is_cut = is_partitioned && in_.integer() != dimension;
    Entity& entity = entities_[{dimension, tag}] = {is_partitioned ? in_.integer() : tag};
    if (is_partitioned) read_tags();
    in_.skip_reals(dimension == 0 ? 3 : 6);
    if (auto tags = read_tags(); !tags.empty() && !is_cut) entity.physical_tags = std::move(tags);
    if (dimension > 0) read_tags();
  }

  /// Version 2 counts in text. Items that are text too are read up to the section's end, whatever
  /// the count says.
  template <class ReadItems>
  void read_list(const ReadItems& read_items) {
    std::string_view line = in_.line();
    const auto count = take_number<std::size_t>(line, line.data());
    for (std::size_t done = 0; in_.is_binary() ? done < count : !in_.at_heading();)
      done += read_items();
  }

  void read_node_list(bool are_parametric) {
    read_list([&] {
      add_node(in_.integer());
      nodes_.back() = {in_.real(), in_.real(), in_.real()};
      if (are_parametric) {
        const auto [dimension, entity] = std::array{in_.integer(), in_.integer()};
        in_.skip_reals(dimension == 1 || dimension == 2 ? dimension : 0);
      }
      return 1;
    });
  }

  /// Returns the number of blocks. The totals that follow it are not needed.
  std::size_t read_block_count() {
    return std::array{in_.size(), in_.size(), in_.size(), in_.size()}[0];
  }

  void read_node_blocks() {
    for (std::size_t blocks = read_block_count(); blocks > 0; --blocks) {
      const auto [dimension, entity, is_parametric] =
          std::array{in_.integer(), in_.integer(), in_.integer()};
      const std::size_t first = nodes_.size();
      for (std::size_t left = in_.size(); left > 0; --left) add_node(in_.size());
      for (Point& node : std::span(nodes_).subspan(first)) {
        node = {in_.real(), in_.real(), in_.real()};
        if (is_parametric != 0) in_.skip_reals(std::clamp(dimension, 0, 3));
      }
    }
  }

  void add_node(std::size_t tag) {
    if (nodes_.size() == kMaxVertices)
      in_.fail(fmt::format("the nodes are past the limit of {}", kMaxVertices));
    index_[tag] = nodes_.size();
    nodes_.emplace_back();
  }

  const ElementType& read_type() {
    const int type = in_.integer();
    const auto found = element_types().find(type);
    if (found == element_types().end()) {
      in_.fail(
          fmt::format("elements of type {} cannot be read; mesh with an order of 5 or less", type));
    }
    return found->second;
  }

  /// As text, each element has its number and then its type. In binary, a block shares its type.
  void read_element_list() {
    Entity entity;
    read_list([&] {
      if (!in_.is_binary()) in_.integer();
      const ElementType& type = read_type();
      const int count = in_.is_binary() ? in_.integer() : 1;
      const int tags = in_.integer();
      for (int i = 0; i < count; ++i) {
        if (in_.is_binary()) in_.integer();
        entity.physical_tags.front() = tags > 0 ? in_.integer() : 0;
        entity.tag = tags > 1 ? in_.integer() : 0;
        for (int tag = 2; tag < tags; ++tag) in_.integer();
        read_element(type, entity);
      }
      return std::max(count, 0);
    });
  }

  void read_element_blocks() {
    for (std::size_t blocks = read_block_count(); blocks > 0; --blocks) {
      const auto [dimension, tag] = std::array{in_.integer(), in_.integer()};
      const Entity& entity = entities_.try_emplace({dimension, tag}, Entity{tag}).first->second;
      const ElementType& type = read_type();
      for (std::size_t left = in_.size(); left > 0; --left) {
        in_.size();
        read_element(type, entity);
      }
    }
  }

  void read_element(const ElementType& type, const Entity& entity) {
    std::array<std::uint32_t, 8> corners{};
    for (std::size_t i = 0; i < type.nodes; ++i) {
      const std::size_t tag = version_ == 2 ? in_.integer() : in_.size();
      if (i >= type.corners || type.dimension < 2) continue;
      corners[i] = index_[tag];
      if (corners[i] == NodeIndex::kUnknown)
        in_.fail(fmt::format("node {} has not been defined", tag));
    }
    if (type.dimension < 2) return;
    auto& [elements, runs] = type.dimension == 2 ? surfaces_ : volumes_;
    for (const int physical : entity.physical_tags) {
      if (elements.size() == kMaxTriangles)
        in_.fail(fmt::format("the elements are past the limit of {}", kMaxTriangles));
      if (runs.empty() || runs.back().physical != physical || runs.back().entity != entity.tag) {
        runs.push_back({elements.size(), physical, entity.tag});
      }
      elements.corners.insert(elements.corners.end(), corners.begin(),
                              corners.begin() + type.corners);
      // A negative tag turns the surface round.
      if (physical < 0 && type.dimension == 2)
        std::reverse(elements.corners.end() - type.corners + 1, elements.corners.end());
      elements.starts.push_back(elements.corners.size());
    }
  }

  /// What has only a number is called as in Gmsh's scripts, so that it is not taken for a face's.
  void add_names(TaggedElements& tagged, int dimension, const char* kind) {
    LabelBuilder physical;
    LabelBuilder entity;
    for (const auto& run : tagged.runs) {
      const std::int64_t tag = std::abs(std::int64_t{run.physical});
      std::string& name = physical_names_[{dimension, tag}];
      if (name.empty() && tag != 0) name = fmt::format("Physical {} {}", kind, tag);
      physical.start(run.first, name);
      entity.start(run.first, run.entity == 0 ? "" : fmt::format("{} {}", kind, run.entity));
    }
    tagged.elements.physical = std::move(physical).finish(tagged.elements.size());
    tagged.elements.entity = std::move(entity).finish(tagged.elements.size());
  }

  /// A dimension and a tag.
  using Key = std::pair<int, std::int64_t>;

  std::string name_;
  Cursor in_;
  /// 2 or 4, once it is known.
  int version_ = 0;
  std::map<Key, std::string> physical_names_;
  std::map<Key, Entity> entities_;
  std::vector<Point> nodes_;
  NodeIndex index_;
  TaggedElements surfaces_, volumes_;
};

}  // namespace

Mesh read_msh(const Text& file) {
  return with_line_numbers(file, [&] { return MshParser(file).parse(); });
}

}  // namespace rayface::read
