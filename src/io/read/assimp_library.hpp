#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include <filesystem>
#include <memory>
#include <string_view>

namespace rayface::read {

/// The entry points of Assimp. It is loaded on first use, so that runs on OBJ files neither need it
/// nor wait for it.
struct AssimpLibrary {
  decltype(&aiImportFile) import_file;
  decltype(&aiImportFileFromMemory) import_bytes;
  decltype(&aiReleaseImport) release_import;
  decltype(&aiGetErrorString) error_string;
  decltype(&aiAttachLogStream) attach_log;
  decltype(&aiDetachLogStream) detach_log;
  decltype(&aiGetMaterialString) material_string;
  decltype(&aiGetMaterialColor) material_colour;
};

/// Throws Error if Assimp is not installed.
[[nodiscard]] const AssimpLibrary& assimp();

using AssimpScene = std::unique_ptr<const aiScene, decltype(&aiReleaseImport)>;

/// Imports a file, or `bytes` in its place, with no post-processing. Throws InputError, also where
/// Assimp would drop a part of the file and carry on.
[[nodiscard]] AssimpScene import_scene(const std::filesystem::path& path,
                                       std::string_view bytes = {});

}  // namespace rayface::read
