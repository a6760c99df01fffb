#include "rayface/warnings.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <mutex>
#include <utility>

namespace rayface {
namespace {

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

}  // namespace

void set_warning_handler(WarningHandler handler) {
  const auto logger = std::make_shared<spdlog::logger>(
      "rayface", std::make_shared<HandlerSink>(std::move(handler)));
  logger->set_level(spdlog::level::warn);
  spdlog::set_default_logger(logger);
}

}  // namespace rayface
