// A decaying score of the things that an entity's client sent and no honest one would.
#pragma once

#include <cmath>

#include "world/context.hpp"

namespace fray {

class Suspects {
 public:
  explicit Suspects(Context& context) : context_(context) {}

  void add(EntityId entity) { records_.add(entity); }

  void blame(EntityId entity, Refusal reason) {
    records_[entity] = {score(entity) + 1, context_.now};
    context_.journal.events().suspicions.push_back({entity, reason, records_[entity].score});
  }

  void restore(EntityId entity, double saved) {
    if (saved > 0 && std::isfinite(saved)) records_[entity] = {saved, context_.now};
  }

  double score(EntityId entity) const {
    const Record& record = records_[entity];
    return record.score * std::exp2((record.at - context_.now) / kSuspicionHalfLife);
  }

  void visit_state(auto& visit) { visit(records_); }

 private:
  struct Record {
    double score = 0;
    Time at;
  };

  Context& context_;
  PerEntity<Record> records_;
};

}  // namespace fray
