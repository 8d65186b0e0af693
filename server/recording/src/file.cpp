// A recording on disk. proto/fray/proto/recording.proto gives the format.

#include <fstream>
#include <memory>
#include <stdexcept>
#include <system_error>

#include <zstd.h>

#include <fray/disk/replace.hpp>
#include <fray/proto/encoding.hpp>
#include <fray/proto/recording.pb.h>
#include <fray/recording/recording.hpp>

namespace fray::recording {
namespace {

constexpr std::string_view kMark = "FRAYREC";
constexpr char kFormat = 1;
constexpr std::size_t kHeadSize = kMark.size() + 1;
constexpr std::size_t kMaxSize = std::size_t{1} << 30U;

[[noreturn]] void refuse(const std::filesystem::path& file, const std::string& why) {
  throw std::runtime_error(file.string() + ": " + why);
}

std::string compressed(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(), ZSTD_freeCCtx};
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::optional<std::string> expanded(std::string_view frame) {
  // The values that stand for an error are above the limit too.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxSize) return std::nullopt;

  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) return std::nullopt;
  return bytes;
}

}  // namespace

void save(const Recording& recording, const std::filesystem::path& file) {
  stored::Recording out;
  out.set_build(recording.build);
  out.set_folder(recording.folder.string());
  out.set_scene(recording.scene);
  for (const auto& [name, hash] : recording.content) {
    auto& part = *out.add_content();
    part.set_name(name);
    part.set_hash(hash);
  }
  for (const auto& [from, content] : recording.editions) {
    auto& edition = *out.add_editions();
    edition.set_from(from);
    edition.set_content(content);
  }
  out.set_checkpoint(recording.checkpoint);
  out.set_calls(recording.calls);
  out.mutable_steps()->Add(recording.steps.begin(), recording.steps.end());

  if (out.ByteSizeLong() > kMaxSize) refuse(file, "a recording holds at most 1 GiB");
  const std::string bytes = std::string{kMark} + kFormat + compressed(out.SerializeAsString());
  if (const auto why = disk::replace(file, bytes, disk::Readers::owner))
    refuse(file, "cannot write the recording: " + *why);
}

Recording load(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  std::ifstream stream{file, std::ios::binary};
  if (error || !stream) refuse(file, "cannot be read" + (error ? ": " + error.message() : ""));

  std::string head(kHeadSize, '\0');
  if (!stream.read(head.data(), kHeadSize) || !head.starts_with(kMark)) refuse(file, "is not a recording");
  if (const int format = static_cast<unsigned char>(head.back()); format > kFormat) {
    refuse(file, "is a recording of format " + std::to_string(format) + ", made by a later fray than this");
  }
  if (size > ZSTD_compressBound(kMaxSize) + kHeadSize) refuse(file, "a recording holds at most 1 GiB");

  std::string frame(size - kHeadSize, '\0');
  stream.read(frame.data(), std::ssize(frame));
  const auto bytes = expanded(frame);
  stored::Recording in;
  if (!bytes || !proto::parse(*bytes, in)) refuse(file, "the recording is damaged or cut short");

  Recording recording{.build = in.build(),
                      .folder = in.folder(),
                      .scene = in.scene(),
                      .checkpoint = std::move(*in.mutable_checkpoint()),
                      .calls = std::move(*in.mutable_calls()),
                      .steps{in.steps().begin(), in.steps().end()}};
  for (const auto& part : in.content()) recording.content[part.name()] = part.hash();
  for (const auto& edition : in.editions()) recording.editions.push_back({edition.from(), edition.content()});
  return recording;
}

}  // namespace fray::recording
