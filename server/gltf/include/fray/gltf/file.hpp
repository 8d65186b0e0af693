// Opens glTF and GLB files for the importers. tinygltf checks few indexes and no sizes, so go through item() and
// read_numbers(), which check them all. Images are never decoded, and need not exist.
#pragma once

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

namespace fray::gltf {

/// A cause, to which the caller adds the file's name. Everything here throws it.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `bytes` are those of `file`, beside which its buffers are looked for.
tinygltf::Model load(const std::filesystem::path& file, std::string_view bytes);

/// Refuses a model that needs Draco or meshopt to be read.
void refuse_compressed(const tinygltf::Model& model);

/// An accessor's elements, one after another, each of `width` numbers. Normalised integers are scaled, and sparse
/// values are put in.
std::vector<double> read_numbers(const tinygltf::Model& model, int accessor, std::size_t width);

template <typename Item>
const Item& item(const std::vector<Item>& list, int index, std::string_view name) {
  if (index < 0 || index >= std::ssize(list)) {
    throw Error("the file refers to " + std::string{name} + '[' + std::to_string(index) + "], which it does not have");
  }
  return list[index];
}

}  // namespace fray::gltf
