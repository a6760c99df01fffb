// The numbers of the ZIP format: PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.
#pragma once

#include <cstdint>

namespace rayface::zip {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

inline constexpr U32 kMemberHeader = 0x04034B50;
inline constexpr U32 kDirectoryEntry = 0x02014B50;
inline constexpr U32 kZip64End = 0x06064B50;
inline constexpr U32 kZip64Locator = 0x07064B50;
inline constexpr U32 kEnd = 0x06054B50;

inline constexpr U16 kVersion = 45;
inline constexpr U16 kNameIsUtf8 = 1 << 11;
inline constexpr U16 kZip64Field = 1;
inline constexpr U16 kStored = 0;
inline constexpr U16 kDeflated = 8;
/// The format's first moment, the start of 1980.
inline constexpr U32 kTime = 0x00210000;
/// In place of a number that a ZIP64 record holds.
inline constexpr U32 kSeeZip64 = 0xFFFFFFFF;

}  // namespace rayface::zip
