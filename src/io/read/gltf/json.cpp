#include "io/read/gltf/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/read/text.hpp"

namespace rayface::read::gltf {

struct JsonDocument {
  std::string name;
  nlohmann::json root;
};

namespace {

/// The parser refuses names that are not UTF-8, so their stray bytes are spelt out beforehand.
std::string with_valid_names(std::string_view text) {
  const auto is_ascii = [](char c) { return (c & 0x80) == 0; };
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const char* const start = std::find_if_not(text.begin(), text.end(), is_ascii);
    const char* const end = std::find_if(start, text.end(), is_ascii);
    valid.append(text.begin(), start);
    for (const char c : valid_utf8({start, end})) valid.append(c == '\\' ? 2 : 1, c);
    text = {end, text.end()};
  }
  return valid;
}

}  // namespace

Json::Json(std::shared_ptr<const JsonDocument> document, const nlohmann::json* value,
           std::string path)
    : document_(std::move(document)),
      value_(value != nullptr && value->is_null() ? nullptr : value),
      path_(std::move(path)) {}

Json Json::parse(const std::string& name, std::string_view text) {
  const auto document = std::make_shared<JsonDocument>();
  document->name = name;
  try {
    document->root = nlohmann::json::parse(with_valid_names(text));
  } catch (const nlohmann::json::exception& error) {
    // It starts with a code in brackets, and may end with a whole buffer.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    constexpr std::size_t kShownBytes = 160;
    cause = cause.substr(0, std::min(cause.find("; last read"), kShownBytes));
    read::fail(name, "this is not valid JSON: " + valid_utf8(cause));
  }
  if (!document->root.is_object()) read::fail(name, "this is not a glTF file");
  return {document, &document->root, ""};
}

Json Json::operator[](std::string key) const {
  const nlohmann::json* member = nullptr;
  // Some exporters write an empty object as [].
  if (*this && !value_->empty()) {
    require(value_->is_object(), "an object");
    if (const auto found = value_->find(key); found != value_->end()) member = &*found;
  }
  return {document_, member, path_.empty() ? std::move(key) : path_ + '.' + key};
}

std::size_t Json::size() const {
  if (!*this) return 0;
  require(value_->is_array(), "an array");
  return value_->size();
}

Json Json::at(std::size_t index) const {
  return {document_, index < size() ? &(*value_)[index] : nullptr,
          path_ + '[' + std::to_string(index) + ']'};
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  items.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) items.push_back(at(i));
  return items;
}

double Json::number() const {
  require(*this && value_->is_number(), "a number");
  return value_->get<double>();
}

std::size_t Json::integer() const {
  const double value = number();
  require(value >= 0 && value <= 0x1p40 && value == std::floor(value), "a valid index or size");
  return static_cast<std::size_t>(value);
}

bool Json::flag_or(bool usual) const {
  if (!*this) return usual;
  require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string Json::text() const {
  if (!*this) return {};
  require(value_->is_string(), "text");
  return value_->get<std::string>();
}

void Json::fail(std::string_view cause) const {
  read::fail(document_->name, path_ + ' ' + std::string(cause));
}

void Json::require(bool is_fit, std::string_view kind) const {
  if (!is_fit) fail(*this ? "is not " + std::string(kind) : "is missing");
}

}  // namespace rayface::read::gltf
