#include "read/sheet.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "read/cell_number.hpp"
#include "read/csv_rows.hpp"
#include "read/fault.hpp"
#include "read/sheet_header.hpp"
#include "read/source.hpp"
#include "read/text.hpp"
#include "read/workers.hpp"
#include "table/formula.hpp"

namespace rayface::read {
namespace {

/// The rows that are searched for the decimal mark.
constexpr std::size_t kStyleRows = 1000;
constexpr std::size_t kPartBytes = std::size_t{256} << 10;
/// So many parts are held at a time, beside the result.
constexpr std::size_t kPartsAtOnce = 128;

/// A `#` alone does not make one, since a surface may be called `#2`.
bool is_comment(std::span<const std::string_view> cells) {
  if (!cells.front().starts_with('#')) return false;
  return cells.front().starts_with("# ") ||
         std::ranges::all_of(cells.subspan(1), &std::string_view::empty);
}

}  // namespace

struct Sheet::State {
  State(std::string name, std::string_view bytes, const std::vector<Header>& headers)
      : text(std::move(name), bytes), header(find_header(text, headers)), style(header.separator) {
    locating_faults(text, [&] {
      CsvRows rows(header.body, header.separator);
      for (std::size_t seen = 0; seen < kStyleRows && rows.advance(); ++seen) {
        for (const std::string_view cell : rows.cells()) style.learn_from(cell);
      }
    });
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Fault(header.position, cause).located(text);
  }

  /// Files that were joined end to end have a header each.
  [[nodiscard]] bool repeats_header(std::span<const std::string_view> cells) const {
    return std::ranges::equal(cells, header.headings, {}, {}, &Heading::cell);
  }

  /// Visits the rows of a part of the body.
  template <class Visit>
  void visit_rows(std::string_view part, const Visit& visit) const {
    for (CsvRows rows(part, header.separator); rows.advance();) {
      const auto cells = rows.cells();
      if (is_comment(cells) || repeats_header(cells)) continue;
      const Row row(*this, rows.position(), cells);
      const auto beyond = cells.subspan(std::min(cells.size(), header.headings.size()));
      if (!std::ranges::all_of(beyond, &std::string_view::empty)) {
        row.fail(fmt::format(
            "the row has {} cells, but the header has {}; a name or a decimal number with {} in it "
            "needs quotes",
            cells.size(), header.headings.size(), quote({&header.separator, 1})));
      }
      visit(row);
    }
  }

  void require_rows(std::size_t count) const {
    if (count == 0) fail("there are no rows below the header");
  }

  Text text;
  HeaderRow header;
  NumberStyle style;
};

Sheet::Sheet(const std::filesystem::path& path, const std::vector<Header>& headers)
    : source_(std::make_unique<Source>(path)),
      state_(std::make_unique<State>(source_->name(), source_->bytes(), headers)) {}

Sheet::Sheet(std::string name, std::string_view bytes, const std::vector<Header>& headers)
    : state_(std::make_unique<State>(std::move(name), bytes, headers)) {}

Sheet::~Sheet() = default;

const std::string& Sheet::name() const { return state_->text.name(); }

std::size_t Sheet::header() const { return state_->header.wanted; }

std::optional<Sheet::Column> Sheet::find(std::string_view name, const Units& units) const {
  const std::vector<Heading>& headings = state_->header.headings;
  const auto is_it = [&](const Heading& heading) { return heading.is(name); };
  const auto found = std::ranges::find_if(headings, is_it);
  if (found == headings.end()) return std::nullopt;
  if (const auto again = std::find_if(found + 1, headings.end(), is_it); again != headings.end()) {
    state_->fail(fmt::format("the columns {} and {} mean the same; drop one", quote(found->cell),
                             quote(again->cell)));
  }
  if (!units.empty() && !found->unit.empty() && std::ranges::count(units, found->unit) == 0) {
    state_->fail(fmt::format("the unit of the column {} is not known; convert it to {}",
                             quote(found->cell), quote(units.front())));
  }
  return Column{.index = static_cast<std::size_t>(found - headings.begin()),
                .name = std::string(first_spelling(name)),
                .unit = found->unit};
}

Sheet::Column Sheet::column(std::string_view name, const Units& units) const {
  std::optional<Column> found = find(name, units);
  if (!found) state_->fail(fmt::format("the header has no column '{}'", first_spelling(name)));
  return std::move(*found);
}

void Sheet::for_each_row(const std::function<void(const Row&)>& visit) const {
  std::size_t count = 0;
  locating_faults(state_->text, [&] {
    state_->visit_rows(state_->header.body, [&](const Row& row) {
      visit(row);
      ++count;
    });
  });
  state_->require_rows(count);
}

std::vector<double> Sheet::numbers(const std::vector<Column>& columns, unsigned threads,
                                   const CheckRow& check) const {
  const auto read_part = [&](std::string_view part) {
    std::vector<double> values;
    state_->visit_rows(part, [&](const Row& row) {
      for (const Column& column : columns) values.push_back(row.number(column));
      if (check) check(row, std::span(values).last(columns.size()));
    });
    return values;
  };
  const auto parts = split_between_rows(state_->header.body, kPartBytes);
  Workers workers(parts.size() > 1 ? threads : 1);
  std::vector<double> all;
  for (std::size_t first = 0; first < parts.size(); first += kPartsAtOnce) {
    std::vector<std::vector<double>> pieces(std::min(kPartsAtOnce, parts.size() - first));
    locating_faults(state_->text, [&] {
      workers.for_each(pieces.size(),
                       [&](std::size_t i) { pieces[i] = read_part(parts[first + i]); });
    });
    // Parts are alike, so room for a tenth more than the first suggests spares a second copy.
    if (first == 0) all.reserve(pieces.front().size() * (parts.size() + parts.size() / 10));
    for (const auto& piece : pieces) all.insert(all.end(), piece.begin(), piece.end());
  }
  state_->require_rows(all.size());
  return all;
}

std::string Sheet::Row::text(const Column& column) const {
  const std::string_view name = cell(column);
  return valid_utf8(name.starts_with('\'') && reads_as_formula(name) ? name.substr(1) : name);
}

double Sheet::Row::number(const Column& column) const {
  if (is_empty(column)) fail(fmt::format("the row has no value for '{}'", column.name));
  const auto [value, fault] = sheet_.style.read(cell(column));
  if (fault) fail(fmt::format("{} in the column '{}' {}", quote(cell(column)), column.name, fault));
  return value;
}

void Sheet::Row::fail(const std::string& cause) const { throw Fault(position_, cause); }

}  // namespace rayface::read
