// Takes a company out of one room and puts it in another. It crosses as stored records, on one shard as between two.
#pragma once

#include <vector>

#include <fray/proto/letter.pb.h>

#include "room.hpp"

namespace fray {

struct Embarked {
  letter::Passage passage;
  /// Both in the order of its travellers. The secrets are what each one's client has so far.
  std::vector<Save> characters;
  std::vector<Secrets> secrets;
};

Embarked embark(Room& from, const Scene::Company& company, const Whereabouts& bound_for);
/// Whoever of the travellers is not among `characters`, or the game will not take, is left out.
void disembark(Room& room, const letter::Passage& passage, std::vector<Character> characters);

}  // namespace fray
