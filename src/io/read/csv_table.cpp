#include "io/read/csv_table.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <set>
#include <utility>

#include "backend/host_memory.hpp"
#include "backend/threads.hpp"
#include "io/read/cell_number.hpp"
#include "io/read/csv_header.hpp"
#include "io/read/csv_rows.hpp"
#include "io/read/records.hpp"
#include "io/read/source.hpp"
#include "io/read/text.hpp"
#include "io/table/formula.hpp"

namespace rayface::read {
namespace {

/// The rows that are searched for the decimal mark.
constexpr std::size_t kStyleRows = 1000;

/// A `#` alone does not make one, since a surface may be called `#2`.
bool is_comment(std::span<const std::string_view> cells) {
  if (!cells.front().starts_with('#')) return false;
  return cells.front().starts_with("# ") ||
         std::ranges::all_of(cells.subspan(1), &std::string_view::empty);
}

}  // namespace

struct CsvTable::State {
  State(std::string name, std::string_view bytes, const std::vector<Header>& headers)
      : text(std::move(name), bytes), header(find_header(text, headers)), style(header.separator) {
    with_line_numbers(text, [&] {
      CsvRows rows(header.body, header.separator);
      for (std::size_t seen = 0; seen < kStyleRows && rows.advance(); ++seen) {
        for (const std::string_view cell : rows.cells()) style.learn_from(cell);
      }
    });
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw ParseError(header.position, cause).located(text);
  }

  /// Files that were joined end to end have a header each.
  [[nodiscard]] bool repeats_header(std::span<const std::string_view> cells) const {
    return std::ranges::equal(cells, header.headings, {}, {}, &Heading::cell);
  }

  /// Visits the rows of a chunk of the body.
  template <class Visit>
  void visit_rows(std::string_view chunk, const Visit& visit) const {
    for (CsvRows rows(chunk, header.separator); rows.advance();) {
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

  /// Appends the numbers of the rows of a chunk of the body.
  void append_numbers(std::string_view chunk, const std::vector<Column>& columns,
                      std::string_view item, std::vector<double>& values) const {
    visit_rows(chunk, [&](const Row& row) {
      try {
        for (const Column& column : columns) values.push_back(row.number(column));
      } catch (const ParseError& fault) {
        row.fail(fmt::format("{} ({} {})", fault.what(), item, values.size() / columns.size()));
      }
    });
  }

  /// Reads chunks of the body side by side, and returns the rest from the first that fails. That
  /// may be only because it ends at a line end inside quotes, which a walk from its start will
  /// tell.
  std::string_view append_numbers_in_chunks(const std::vector<Column>& columns,
                                            std::vector<double>& values) const {
    const auto chunks = split_between_records(header.body, kChunkBytes);
    for (std::size_t first = 0; first < chunks.size(); first += kChunksAtOnce) {
      std::vector<std::optional<std::vector<double>>> pieces(
          std::min(kChunksAtOnce, chunks.size() - first));
      for_each_chunk(pieces.size(), [&](std::size_t i) {
        try {
          std::vector<double> piece;  // Not in place, where neighbours would share a cache line.
          append_numbers(chunks[first + i], columns, "", piece);
          pieces[i] = std::move(piece);
        } catch (const ParseError&) {
          pieces[i] = std::nullopt;
        }
      });
      for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!pieces[i]) return header.body.substr(chunks[first + i].data() - header.body.data());
        // Chunks are alike, so room for a tenth more than the first suggests spares a second copy.
        if (first + i == 0) reserve_paged_in(values, pieces[i]->size() * chunks.size() * 11 / 10);
        values.insert(values.end(), pieces[i]->begin(), pieces[i]->end());
      }
    }
    return {};
  }

  void require_rows(std::size_t count) const {
    if (count == 0) fail("there are no rows below the header");
  }

  Text text;
  HeaderRow header;
  NumberStyle style;
};

CsvTable::CsvTable(const std::filesystem::path& path, const std::vector<Header>& headers)
    : source_(std::make_unique<Source>(path)),
      state_(std::make_unique<State>(source_->name(), source_->bytes(), headers)) {}

CsvTable::CsvTable(std::string name, std::string_view bytes, const std::vector<Header>& headers)
    : state_(std::make_unique<State>(std::move(name), bytes, headers)) {}

CsvTable::~CsvTable() = default;

const std::string& CsvTable::name() const { return state_->text.name(); }

std::size_t CsvTable::header() const { return state_->header.wanted; }

std::optional<CsvTable::Column> CsvTable::find(std::string_view name, const Units& units) const {
  const std::vector<Heading>& headings = state_->header.headings;
  // Beside `flux`, a `flux_W` is an extra column.
  const bool is_plain = std::ranges::any_of(
      headings, [&](const Heading& heading) { return heading.is(name) && !heading.has_bare_unit; });
  const auto is_it = [&](const Heading& heading) {
    return heading.is(name) && heading.has_bare_unit != is_plain;
  };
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

std::optional<CsvTable::Column> CsvTable::find_beyond_doubt(std::string_view name,
                                                            const Units& units) const {
  if (std::optional<Column> found = find(name, units)) return found;
  for (const Heading& heading : state_->header.headings) {
    if (!heading.mentions(name)) continue;
    state_->fail(fmt::format("the column {} may mean '{}'; call it that, or drop it",
                             quote(heading.cell), first_spelling(name)));
  }
  return std::nullopt;
}

std::array<CsvTable::Column, 3> CsvTable::vector(
    const std::array<std::string_view, 3>& names) const {
  std::array columns{column(names[0]), column(names[1]), column(names[2])};
  std::set<std::string> units{"", columns[0].unit, columns[1].unit, columns[2].unit};
  if (units.size() > 2) {
    state_->fail(fmt::format("the columns {}, {} and {} differ in their units; convert them to one",
                             names[0], names[1], names[2]));
  }
  return columns;
}

CsvTable::Column CsvTable::column(std::string_view name, const Units& units) const {
  std::optional<Column> found = find(name, units);
  if (!found) state_->fail(fmt::format("the header has no column '{}'", first_spelling(name)));
  return std::move(*found);
}

void CsvTable::for_each_row(const std::function<void(const Row&)>& visit) const {
  std::size_t count = 0;
  with_line_numbers(state_->text, [&] {
    state_->visit_rows(state_->header.body, [&](const Row& row) {
      visit(row);
      ++count;
    });
  });
  state_->require_rows(count);
}

std::vector<double> CsvTable::numbers(const std::vector<Column>& columns, unsigned threads,
                                      std::string_view item) const {
  std::vector<double> values;
  const std::string_view rest =
      with_threads(threads, [&] { return state_->append_numbers_in_chunks(columns, values); });
  with_line_numbers(state_->text, [&] { state_->append_numbers(rest, columns, item, values); });
  state_->require_rows(values.size());
  return values;
}

std::string CsvTable::Row::text(const Column& column) const {
  const std::string_view name = cell(column);
  return valid_utf8(name.starts_with('\'') && reads_as_formula(name) ? name.substr(1) : name);
}

double CsvTable::Row::number(const Column& column) const {
  if (is_empty(column)) fail(fmt::format("the row has no value for '{}'", column.name));
  const auto [value, fault] = table_.style.read(cell(column));
  if (fault) fail(fmt::format("{} in the column '{}' {}", quote(cell(column)), column.name, fault));
  return column.unit == "%" && !cell(column).ends_with('%') ? value / 100 : value;
}

void CsvTable::Row::fail(const std::string& cause) const { throw ParseError(position_, cause); }

}  // namespace rayface::read
