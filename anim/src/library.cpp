#include <fray/anim/library.hpp>

namespace fray::anim {

std::shared_ptr<const LoadedAction> Library::load(const Entry& entry) const {
  if (const auto resident = residents.find(entry.hash); resident != residents.end()) return resident->second.action;

  const auto folder = folders.find(entry.raw_id);
  if (folder == folders.end()) throw ArchiveError("no archive has the actions of \"" + entry.raw_id + '"');
  return std::make_shared<const LoadedAction>(read_action(folder->second, entry));
}

}  // namespace fray::anim
