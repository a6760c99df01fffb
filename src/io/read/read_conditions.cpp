#include "io/read/csv_table.hpp"
#include "solve/conditions.hpp"

namespace rayface {

std::vector<Condition> read_conditions(const std::filesystem::path& path) {
  using read::CsvTable;
  const CsvTable table(
      path, {{"surface", "emissivity", "temperature"}, {"surface", "emissivity", "flux"}});
  const CsvTable::Column surface = table.column("surface");
  const CsvTable::Column emissivity = table.column("emissivity");
  const auto temperature = table.find("temperature", {"k", "kelvin", "°c", "c", "degc"});
  const auto flux = table.find("flux", {"w/m2", "w/m²", "w/m^2"});
  constexpr double kFreezing = 273.15;
  const double offset = temperature && temperature->unit.ends_with('c') ? kFreezing : 0;

  std::vector<Condition> conditions;
  table.for_each_row([&](const CsvTable::Row& row) {
    Condition condition{row.text(surface)};
    if (temperature && !row.is_empty(*temperature))
      condition.temperature = row.number(*temperature) + offset;
    if (flux && !row.is_empty(*flux)) condition.flux = row.number(*flux);
    // That of an insulated wall has no effect.
    if (condition.flux != 0 || !row.is_empty(emissivity))
      condition.emissivity = row.number(emissivity);
    if (const auto fault = solve::find_fault(condition)) row.fail(*fault);
    conditions.push_back(std::move(condition));
  });
  return conditions;
}

}  // namespace rayface
