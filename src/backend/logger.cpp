#include "backend/logger.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <mutex>
#include <utility>

#include "rayface/warnings.hpp"

#if FMT_VERSION / 10'000 == 9
template void fmt::detail::vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#endif

namespace rayface {
namespace {

constexpr const char* kName = "rayface";

class HandlerSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit HandlerSink(WarningHandler handler) : handler_(std::move(handler)) {}

 private:
  // NOLINTBEGIN(readability-identifier-naming): spdlog fixes the names.
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (handler_) handler_({message.payload.data(), message.payload.size()});
  }
  void flush_() override {}
  // NOLINTEND(readability-identifier-naming)

  WarningHandler handler_;
};

std::shared_ptr<spdlog::logger> warnings_to(spdlog::sink_ptr sink) {
  auto made = std::make_shared<spdlog::logger>(kName, std::move(sink));
  made->set_level(spdlog::level::warn);
  made->set_pattern("%n: %l: %v");
  return made;
}

}  // namespace

std::shared_ptr<spdlog::logger> logger() {
  const auto registered = spdlog::get(kName);
  return registered ? registered : warnings_to(std::make_shared<spdlog::sinks::stderr_sink_mt>());
}

void set_warning_handler(WarningHandler handler) {
  spdlog::drop(kName);
  spdlog::register_logger(warnings_to(std::make_shared<HandlerSink>(std::move(handler))));
}

}  // namespace rayface
