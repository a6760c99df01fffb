#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rayface/view_factors.hpp"
#include "rayface/write.hpp"

// Writers for view factors, on the terms of write.hpp. Only CSV, NPZ and the heat map have room for
// `escaped` and `back`.

namespace rayface {

/// Writes `from,to,factor,stderr` for each entry above 0, where `to` may be `<escaped>` or
/// `<back>`. With two sides, `from_side,to_side` follow.
void write_csv(const ViewFactors& matrix, OutputFile& file, const CsvOptions& options = {});
/// Writes the same without the header, for a later batch of `stream_view_factors`.
void append_csv(const ViewFactors& matrix, OutputFile& file, const CsvOptions& options = {});
/// How many lines follow the header in that file.
[[nodiscard]] std::uint64_t csv_row_count(const ViewFactors& matrix);

/// Writes an archive that `scipy.sparse.load_npz` opens. `numpy.load` finds the rest in it.
void write_npz(const ViewFactors& matrix, OutputFile& file);

/// Writes the Matrix Market coordinate format, which numbers from 1.
void write_matrix_market(const ViewFactors& matrix, OutputFile& file, unsigned threads = 0);

/// Writes the dense matrix of float64, a row at a time. Throws at once if the disk has no room.
void write_npy(const ViewFactors& matrix, OutputFile& file);

/// Writes View3D's dense text format. Throws InputError unless each surface has an emissivity.
void write_view3d(const ViewFactors& matrix, std::span<const double> emissivities,
                  OutputFile& file);

// The next two write the surfaces that have a row, so ViewFactorOptions::from picks an enclosure.

/// Writes EnergyPlus's `ZoneProperty:UserViewFactors:BySurfaceName` for a zone or a space. Throws
/// InputError for a matrix by face or with two sides, and for a name that IDF cannot hold.
void write_energyplus(const ViewFactors& matrix, const std::string& zone, OutputFile& file);

/// Writes Elmer's `ViewFactors.dat` as text. Throws InputError unless the matrix is by face and has
/// one side.
void write_elmer(const ViewFactors& matrix, OutputFile& file);

/// For each surface of a matrix made `by` that grouping, 1 less the mean reflectance of its faces'
/// materials. A face without one is black.
[[nodiscard]] std::vector<double> emissivities(const Scene& scene, const ViewFactors& matrix,
                                               GroupBy by);

/// Draws the matrix as a PNG heat map with a logarithmic scale.
void write_heat_map(const ViewFactors& matrix, OutputFile& file);

}  // namespace rayface
