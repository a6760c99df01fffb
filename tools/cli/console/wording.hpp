#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Quantities as a person likes to read them.

namespace rayface::cli {

/// "1 face", "1,270 faces"
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);

/// "625", "1.3 million", "3.52 billion"
[[nodiscard]] std::string roughly(double number);

/// "0%", "18.7%". Only none reads as 0% and only all as 100%, so that a leak of one ray shows.
[[nodiscard]] std::string percentage(std::uint64_t part, std::uint64_t whole);
[[nodiscard]] std::string percentage(double share);

/// "face 3", "face 3 of 'wall'"
[[nodiscard]] std::string describe_face(std::uint64_t face, std::string_view surface);

/// With `?` for the line ends and terminal escapes that a user's file may hold.
[[nodiscard]] std::string printable(std::string_view text);

/// "4.2 ms", "1.5 s", "3 min 20 s", "2 h 5 min"
[[nodiscard]] std::string duration(double seconds);

}  // namespace rayface::cli
