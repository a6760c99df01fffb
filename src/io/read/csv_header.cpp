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

constexpr std::string_view kGaps = " \t\n_-#:";

/// What passes for a unit without brackets. That the column takes it is checked later.
constexpr std::string_view kBareUnits =
    "k|kelvin|c|°c|degc|celsius|f|°f|degf|fahrenheit|°|deg|degrees|rad|radians|%|h|hr|hours|"
    "min|minutes|s|sec|seconds|m|cm|mm|ft|w|kw|lx|lux|wm2|w/m2|w/m²|w/m^2|wh/m2|wh/m²|kw/m2|kw/m²|"
    "kwh/m2|kwh/m²";

template <class Test>
bool any_spelling(std::string_view names, const Test& test) {
  while (!names.empty()) {
    const std::string_view spelling = first_spelling(names);
    if (test(spelling)) return true;
    names.remove_prefix(std::min(names.size(), spelling.size() + 1));
  }
  return false;
}

/// `Net_Flux` and `net flux` are one name. NumPy's `savetxt` puts a `#` before the first.
std::string name_without_gaps(std::string_view name) {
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
  if (bracket != std::string_view::npos) {
    text.remove_prefix(bracket + 1);
    unit = lower_case(trim(text.substr(0, text.find_last_of(")]"))));
    return;
  }
  constexpr std::size_t kLongest = 100;
  for (std::size_t gap = 1; gap < std::min(text.size(), kLongest); ++gap) {
    if (text[gap] != ' ' && text[gap] != '_' && text[gap] != '/') continue;
    std::string rest = name_without_gaps(text.substr(gap + 1));
    if (rest.starts_with('/')) rest.erase(0, 1);  // As in `T / K`.
    if (rest.starts_with("in") && text.substr(gap + 1).starts_with("in ")) rest.erase(0, 2);
    if (!any_spelling(kBareUnits, [&](std::string_view known) { return known == rest; })) continue;
    name = name_without_gaps(text.substr(0, gap));
    unit = rest;
    has_bare_unit = true;
    return;
  }
}

bool Heading::is(std::string_view names) const {
  return any_spelling(names, [&](std::string_view spelling) {
    const std::string wanted = name_without_gaps(spelling);
    return name == wanted || (has_bare_unit && name_without_gaps(cell) == wanted);
  });
}

bool Heading::mentions(std::string_view names) const {
  std::string words = ' ' + lower_case(cell) + ' ';
  std::ranges::replace_if(
      words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  return any_spelling(names, [&](std::string_view spelling) {
    return words.find(fmt::format(" {} ", spelling)) != std::string::npos;
  });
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
