// Keeps the shard told of whether the game has a witness, and puts the shard's questions to it.
#pragma once

#include <utility>
#include <vector>

#include <fray/client/client.hpp>

#include "bad_frame.hpp"
#include "outbox.hpp"

namespace fray::client {

class Witnessing {
 public:
  void set(Witness witness) { witness_ = std::move(witness); }

  /// A shard asks nothing on a new connection until it is told to.
  void begin() {
    offered_ = false;
    questions_.clear();
  }

  /// Throws BadFrame.
  void read(const wire::Own& own) {
    for (const wire::Question& in : own.questions()) {
      if (witness_) questions_.push_back({.number = in.number(), .from = point_of(in.from()), .to = point_of(in.to())});
    }
  }

  void speak(Outbox& outbox) {
    const bool willing = witness_ != nullptr;
    if (std::exchange(offered_, willing) != willing) outbox.frame().add_commands()->set_volunteer(willing);

    for (const Question& question : std::exchange(questions_, {})) {
      const auto blocked = witness_ ? witness_(question.from, question.to) : std::nullopt;
      if (!blocked) continue;

      wire::Testimony& out = *outbox.frame().add_commands()->mutable_testimony();
      out.set_question(question.number);
      out.set_blocked(*blocked);
    }
  }

 private:
  Witness witness_;
  bool offered_ = false;
  std::vector<Question> questions_;
};

}  // namespace fray::client
