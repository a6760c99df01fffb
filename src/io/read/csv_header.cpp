#include "io/read/csv_header.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "io/read/csv_rows.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

/// The semicolon comes first, so that a file of one column may have decimal commas.
constexpr std::string_view kSeparators = ";,\t|";
constexpr std::size_t kMaxTitleRows = 100;

/// `Net_Flux` and `net flux` are one name. NumPy's `savetxt` puts a `#` before the first.
std::string name_without_gaps(std::string_view name) {
  constexpr std::string_view kGaps = " \t\n_-#:";
  std::string letters = lower_case(name);
  std::erase_if(letters, [&](char c) { return kGaps.find(c) != std::string_view::npos; });
  return letters;
}

bool has(const HeaderRow& row, std::string_view names) {
  return std::ranges::any_of(row.headings, [&](const Heading& each) { return each.is(names); });
}

/// A whole header beats a part of one, and then an earlier row a later. Of two readings of one row,
/// that with more cells has the right separator.
bool is_better(const HeaderRow& a, const HeaderRow& b) {
  const auto rank = [](const HeaderRow& row, const HeaderRow& other) {
    const bool is_whole = row.found > 0 && row.missing == 0;
    return std::tuple(is_whole, is_whole ? 0 : row.found, row.position < other.position,
                      row.headings.size());
  };
  return a.found > 0 && rank(a, b) > rank(b, a);
}

void search(std::string_view text, char separator, const std::vector<CsvTable::Header>& wanted,
            HeaderRow& best) {
  CsvRows rows(text, separator);
  for (std::size_t seen = 0; seen <= kMaxTitleRows && rows.advance(); ++seen) {
    HeaderRow row{.separator = separator,
                  .position = rows.position(),
                  .headings = std::vector<Heading>(rows.cells().begin(), rows.cells().end()),
                  .body = rows.unread()};
    for (; row.wanted < wanted.size(); ++row.wanted) {
      const CsvTable::Header& names = wanted[row.wanted];
      row.found = std::ranges::count_if(names, [&](auto name) { return has(row, name); });
      row.missing = names.size() - row.found;
      if (is_better(row, best)) best = row;
      if (row.missing == 0) return;
    }
  }
}

std::string spelt_out(const std::vector<CsvTable::Header>& wanted) {
  std::vector<std::string> headers;
  for (CsvTable::Header names : wanted) {
    std::ranges::transform(names, names.begin(), first_spelling);
    headers.push_back(fmt::format("'{}'", fmt::join(names, ",")));
  }
  return fmt::format("{}", fmt::join(headers, " or "));
}

void refuse_binary(const Text& text) {
  if (!text.looks_binary()) return;
  const bool is_workbook = text.view().starts_with("PK") || text.view().starts_with("\xD0\xCF");
  throw InputError(
      fmt::format("{}: {}", text.name(),
                  is_workbook ? "this is a workbook or an archive; save it as CSV" : kNotText));
}

}  // namespace

Heading::Heading(std::string_view text) : cell(text) {
  const std::size_t bracket = text.find_first_of("([");
  name = name_without_gaps(text.substr(0, bracket));
  if (bracket == std::string_view::npos) return;
  text.remove_prefix(bracket + 1);
  unit = lower_case(trim(text.substr(0, text.find_last_of(")]"))));
}

bool Heading::is(std::string_view names) const {
  while (!names.empty()) {
    const std::string_view spelling = first_spelling(names);
    if (name == name_without_gaps(spelling)) return true;
    names.remove_prefix(std::min(names.size(), spelling.size() + 1));
  }
  return false;
}

HeaderRow find_header(const Text& text, const std::vector<CsvTable::Header>& wanted) {
  refuse_binary(text);
  HeaderRow best;
  best.position = text.view().data();
  std::string fault_met;
  for (const char separator : kSeparators) {
    try {
      search(text.view(), separator, wanted, best);
    } catch (const ParseError& fault) {  // It may be due to the wrong separator.
      fault_met = fault.located(text).what();
    }
  }
  if (best.found == 0 && !fault_met.empty()) throw InputError(fault_met);
  if (best.found == 0) {
    throw InputError(fmt::format("{}: there is no header; the first row must be {}", text.name(),
                                 spelt_out(wanted)));
  }
  for (const std::string_view name : wanted[best.wanted]) {
    if (has(best, name)) continue;
    throw ParseError(best.position, fmt::format("the header has no column '{}'; it needs {}",
                                                first_spelling(name), spelt_out(wanted)))
        .located(text);
  }
  return best;
}

}  // namespace rayface::read
