// Copies characters from one store to another. A backup is a store, so this is also how one is made and restored.
#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>

#include <fray/store/store.hpp>

namespace fray {

/// Ids; none for every character.
using Selection = std::set<std::string>;

/// Throws StoreError, before any visit, if the store lacks one that is named.
void visit_characters(StoreReader& store, const Selection& selection, const StoreReader::Visit& visit);

enum class IfPresent : std::uint8_t { refuse, replace };

struct CharacterExists : StoreError {
  using StoreError::StoreError;
};

/// Returns how many it copied. It writes nothing until it has read and claimed them all, so a damaged source, a
/// character in use or one that is refused changes no record. After that it writes in batches.
std::size_t copy_characters(StoreReader& from, Store& to, const Selection& selection, IfPresent if_present);

/// Makes a new store in `folder`, which must not exist and appears only once it is whole and on disk.
std::size_t back_up(StoreReader& from, const std::filesystem::path& folder, const Selection& selection);

}  // namespace fray
