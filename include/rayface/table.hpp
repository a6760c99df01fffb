#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace rayface {

/// A read-only array that is cheap to copy. It owns its elements or borrows them.
template <typename T>
class Values {
 public:
  Values() = default;
  explicit Values(std::vector<T>&& elements) {
    const auto owned = std::make_shared<const std::vector<T>>(std::move(elements));
    *this = share(*owned, owned);
  }

  /// Refers to elements that live as long as `owner` does.
  [[nodiscard]] static Values share(std::span<const T> elements,
                                    const std::shared_ptr<const void>& owner) {
    Values values;
    values.owner_ = owner;
    values.view_ = elements;
    return values;
  }

  /// Refers to elements that must outlive the result and its copies.
  [[nodiscard]] static Values borrow(std::span<const T> elements) { return share(elements, {}); }

  [[nodiscard]] std::span<const T> view() const { return view_; }
  [[nodiscard]] std::size_t size() const { return view_.size(); }
  [[nodiscard]] const T& operator[](std::size_t index) const { return view_[index]; }

 private:
  std::shared_ptr<const void> owner_;
  std::span<const T> view_;
};

/// A column of UTF-8 text in which many rows may share one name.
struct Text {
  Values<std::string> names;
  /// An index into `names` for each row.
  Values<std::uint32_t> of_row;

  [[nodiscard]] std::size_t size() const { return of_row.size(); }
  [[nodiscard]] const std::string& operator[](std::size_t row) const { return names[of_row[row]]; }
};

using Cells =
    std::variant<Values<std::int64_t>, Values<std::uint64_t>, Values<double>, Text, Values<float>>;

struct Column {
  std::string name;
  Cells cells;
};

/// A result as named columns of one length: what the writers take.
class Table {
 public:
  /// Appends a column. Throws InputError if its name is taken or its length is not the others'.
  void add(std::string name, Cells cells);

  [[nodiscard]] std::size_t row_count() const { return row_count_; }
  [[nodiscard]] std::span<const Column> columns() const { return columns_; }
  /// The column of that name. Throws InputError if there is none.
  [[nodiscard]] const Cells& operator[](std::string_view name) const;

 private:
  std::size_t row_count_ = 0;
  std::vector<Column> columns_;
};

}  // namespace rayface
