#include <chrono>
#include <map>
#include <utility>

#include <unistd.h>

#include <fray/store/copy.hpp>

#include "rocks_store.hpp"
#include "store_folder.hpp"

namespace fray {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kBatchBytes = std::size_t{4} * 1024 * 1024;

std::string character_named(std::string_view id) {
  return "the character \"" + std::string{id} + '"';
}

/// The receiving end of a copy.
class Intake {
 public:
  Intake(Store& store, IfPresent if_present) : store_(store), if_present_(if_present) {}

  std::uint64_t claim(const std::string& id) {
    keep_lease();
    if (const auto held = epochs_.find(id); held != epochs_.end()) return held->second;

    const Store::Claimed claimed = store_.claim(id);
    if (claimed.bytes && if_present_ == IfPresent::refuse) {
      throw CharacterExists(character_named(id) + " is there already");
    }
    return epochs_[id] = claimed.epoch;
  }

  void add(const std::string& id, std::string_view bytes) {
    batch_.push_back({.id = id, .epoch = claim(id), .serial = 1, .bytes = std::string{bytes}, .release = true});
    batch_bytes_ += id.size() + bytes.size();
    if (batch_bytes_ >= kBatchBytes) flush();
  }

  /// Returns how many have been written in all.
  std::size_t flush() {
    if (const auto stale = store_.write(batch_); !stale.empty()) {
      throw CharacterInUse(character_named(stale.front()) + " was taken by a shard during the copy");
    }
    batch_bytes_ = 0;
    return written_ += std::exchange(batch_, {}).size();
  }

 private:
  void keep_lease() {
    if (Clock::now() < next_renewal_) return;

    const auto term = store_.renew();
    next_renewal_ = term ? Clock::now() + *term / 4 : Clock::time_point::max();
  }

  Store& store_;
  IfPresent if_present_;
  Clock::time_point next_renewal_;
  std::map<std::string, std::uint64_t> epochs_;
  std::vector<Store::Write> batch_;
  std::size_t batch_bytes_ = 0;
  std::size_t written_ = 0;
};

}  // namespace

void visit_characters(StoreReader& store, const Selection& selection, const StoreReader::Visit& visit) {
  if (selection.empty()) return store.scan(visit);

  std::map<std::string, std::string> found;
  if (selection.size() > 1) {
    // Reading them one by one could come between the halves of a trade.
    store.scan([&](std::string_view id, std::string_view bytes) {
      if (selection.contains(std::string{id})) found.emplace(id, bytes);
    });
  } else if (auto bytes = store.read(*selection.begin())) {
    found.emplace(*selection.begin(), std::move(*bytes));
  }

  for (const std::string& id : selection) {
    if (!found.contains(id)) throw StoreError("there is no character \"" + id + '"');
  }
  for (const auto& [id, bytes] : found) visit(id, bytes);
}

std::size_t copy_characters(StoreReader& from, Store& to, const Selection& selection, IfPresent if_present) {
  Intake intake{to, if_present};
  visit_characters(from, selection, [&](auto id, auto /*bytes*/) { intake.claim(std::string{id}); });
  visit_characters(from, selection, [&](auto id, auto bytes) { intake.add(std::string{id}, bytes); });
  return intake.flush();
}

std::size_t back_up(StoreReader& from, const fs::path& folder, const Selection& selection) {
  const auto refuse = [&](const std::string& why) {
    return StoreError("the backup '" + folder.string() + "' cannot be made: " + why);
  };

  if (folder.native().find("://") != std::string::npos) throw StoreError("a backup is a folder, and not a URL");

  const fs::path whole = fs::absolute(folder / "").lexically_normal().parent_path();
  const fs::path draft = whole.native() + '.' + std::to_string(getpid()) + ".part";
  std::error_code ignored;
  for (const fs::path& path : {whole, draft}) {
    if (fs::exists(fs::symlink_status(path, ignored))) throw refuse("'" + path.string() + "' exists");
  }

  try {
    const std::size_t count = copy_characters(from, *open_rocks_store(draft), selection, IfPresent::refuse);
    fs::rename(draft, whole);
    sync_folder(whole.parent_path());
    return count;
  } catch (const std::exception& error) {
    fs::remove_all(draft, ignored);
    throw refuse(error.what());
  }
}

}  // namespace fray
