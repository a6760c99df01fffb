#include <nlohmann/json.hpp>

#include "rayface/write.hpp"

namespace rayface {

const char* backend_name(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cuda ? "cuda" : "cpu";
}

void write_stats(const RunStats& stats, OutputFile& file) {
  using Json = nlohmann::ordered_json;
  Json seconds = Json::object();
  for (const RunStats::Phase& phase : stats.phases) seconds[phase.name] = phase.seconds;
  const Json json = {
      {"backend", backend_name(stats.backend)},
      {"device", stats.device},
      {"faces", stats.faces},
      {"rays", stats.rays},
      {"launches", stats.launch_stats.launches},
      {"max_grid", stats.launch_stats.max_grid},
      {"memory_bytes", stats.memory_bytes},
      {"seconds", seconds},
  };
  file.write(json.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n');
}

}  // namespace rayface
