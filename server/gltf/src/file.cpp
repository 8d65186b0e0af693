#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <system_error>

#include <fmt/core.h>

#include <fray/gltf/file.hpp>

namespace fray::gltf {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxElements = std::size_t{1} << 26;
/// tinygltf recurses through extras and extensions.
constexpr int kMaxDepth = 128;
constexpr std::size_t kGlbHeader = 20;

template <typename Number>
Number copy_of(const void* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

std::string_view json_of_glb(std::string_view bytes) {
  if (bytes.size() < kGlbHeader || copy_of<std::uint32_t>(&bytes[8]) > bytes.size())
    throw Error("the GLB file is cut short");
  if (copy_of<std::uint32_t>(&bytes[4]) != 2) throw Error("only version 2 of glTF is read");
  return bytes.substr(kGlbHeader, copy_of<std::uint32_t>(&bytes[12]));
}

void check_depth(std::string_view json) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;

    if (letter == ']' || letter == '}') --depth;
    if (letter == '[' || letter == '{') ++depth;
    if (depth > kMaxDepth) throw Error(fmt::format("the JSON is nested past the limit of {} levels", kMaxDepth));
  }
}

/// A buffer may not be a device or a pipe, nor be found by way of the working folder.
bool is_plain_file(const std::string& name, void* /*context*/) {
  std::error_code error;
  return std::filesystem::path{name}.is_absolute() && std::filesystem::file_size(name, error) <= kMaxBytes;
}

/// Short, and on one line: it may quote a whole embedded buffer.
std::string tidied(std::string message) {
  message.resize(std::min<std::size_t>(message.find_last_not_of("\n ") + 1, 240));
  std::ranges::replace_if(message, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, ' ');
  return message;
}

template <typename Integer>
double integer_at(const unsigned char* bytes, bool normalised) {
  const auto value = static_cast<double>(copy_of<Integer>(bytes));
  return normalised ? std::max(value / std::numeric_limits<Integer>::max(), -1.0) : value;
}

double number_at(const unsigned char* bytes, int type, bool normalised) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return integer_at<std::int8_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return integer_at<std::uint8_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return integer_at<std::int16_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return integer_at<std::uint16_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return integer_at<std::uint32_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return copy_of<float>(bytes);
    default: throw Error(fmt::format("{} is not a componentType of glTF", type));
  }
}

/// Elements in a buffer view.
struct Run {
  int view = 0;
  std::size_t offset = 0;
  std::size_t count = 0;
  std::size_t width = 1;
  int type = 0;
  bool normalised = false;
};

std::vector<double> read_run(const tinygltf::Model& model, const Run& run) {
  const tinygltf::BufferView& view = item(model.bufferViews, run.view, "bufferViews");
  const std::span<const unsigned char> buffer = item(model.buffers, view.buffer, "buffers").data;
  const int size = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(run.type));
  if (size < 1) throw Error(fmt::format("{} is not a componentType of glTF", run.type));
  if (run.count == 0) return {};

  const std::size_t stride = view.byteStride == 0 ? run.width * size : view.byteStride;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset ||
      run.offset > view.byteLength || run.count > kMaxElements ||
      (run.count - 1) * stride + run.width * size > view.byteLength - run.offset) {
    throw Error(fmt::format("bufferViews[{}] is too short for what is read from it", run.view));
  }

  std::vector<double> numbers;
  numbers.reserve(run.count * run.width);
  for (std::size_t each = 0; each < run.count * run.width; ++each) {
    const std::size_t at = view.byteOffset + run.offset + each / run.width * stride + each % run.width * size;
    numbers.push_back(number_at(&buffer[at], run.type, run.normalised));
  }
  return numbers;
}

void put_in_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, Run run,
                   std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  run.view = sparse.values.bufferView;
  run.offset = static_cast<std::size_t>(sparse.values.byteOffset);
  run.count = static_cast<std::size_t>(sparse.count);
  const auto values = read_run(model, run);
  const auto places = read_run(model, {.view = sparse.indices.bufferView,
                                       .offset = static_cast<std::size_t>(sparse.indices.byteOffset),
                                       .count = run.count,
                                       .type = sparse.indices.componentType});

  for (std::size_t each = 0; each < places.size(); ++each) {
    if (!(places[each] >= 0 && places[each] < static_cast<double>(accessor.count))) {
      throw Error("a sparse accessor has an index past its end");
    }
    std::copy_n(&values[each * run.width], run.width, &numbers[static_cast<std::size_t>(places[each]) * run.width]);
  }
}

}  // namespace

tinygltf::Model load(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.size() > kMaxBytes) throw Error("the file is over the limit of 1 GiB");
  const bool binary = bytes.starts_with("glTF");
  check_depth(binary ? json_of_glb(bytes) : bytes);

  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
  loader.SetFsCallbacks({.FileExists = is_plain_file,
                         .ExpandFilePath = [](const std::string& name, void* /*context*/) { return name; },
                         .ReadWholeFile = tinygltf::ReadWholeFile});

  tinygltf::Model model;
  std::string error;
  std::string warning;
  const std::string folder = std::filesystem::absolute(file).parent_path();
  const auto size = static_cast<unsigned>(bytes.size());
  const char* start = bytes.data();
  const bool loaded = binary ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                                           reinterpret_cast<const unsigned char*>(start), size, folder)
                             : loader.LoadASCIIFromString(&model, &error, &warning, start, size, folder);
  if (!loaded) {
    refuse_compressed(model);
    throw Error("cannot read it as glTF: " + tidied(error));
  }
  if (!model.asset.version.starts_with("2.")) throw Error("only version 2 of glTF is read");
  return model;
}

void refuse_compressed(const tinygltf::Model& model) {
  for (const std::string& extension : model.extensionsRequired) {
    const bool draco = extension == "KHR_draco_mesh_compression";
    if (!draco && !extension.ends_with("_meshopt_compression")) continue;
    throw Error(
        fmt::format("the file is compressed with {}: export it without compression", draco ? "Draco" : "meshopt"));
  }
}

std::vector<double> read_numbers(const tinygltf::Model& model, int accessor, std::size_t width) {
  const tinygltf::Accessor& found = item(model.accessors, accessor, "accessors");
  if (tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(found.type)) != static_cast<int>(width)) {
    throw Error(fmt::format("accessors[{}] must have {} numbers an element", accessor, width));
  }
  if (found.count > kMaxElements)
    throw Error(fmt::format("accessors[{}] is over the limit of {} elements", accessor, kMaxElements));

  const Run run{found.bufferView, found.byteOffset, found.count, width, found.componentType, found.normalized};
  auto numbers = found.bufferView < 0 ? std::vector<double>(found.count * width) : read_run(model, run);
  if (found.sparse.isSparse) put_in_sparse(model, found, run, numbers);
  return numbers;
}

}  // namespace fray::gltf
