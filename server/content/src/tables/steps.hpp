// The one reader of a step, for skills, ticks and triggers.
#pragma once

#include "loading.hpp"

namespace fray::content {

/// Of one skill, or the triggers of one effect.
inline constexpr std::size_t kMaxSteps = 64;

/// What the row that holds a step means for it.
struct StepSetting {
  /// What the step's `target` is. It is `someone` where that is not known.
  enum class Target : std::uint8_t { someone, self, point };

  Schooling schooling;
  Target target = Target::someone;
  /// The skill's, if it has one.
  std::optional<double> range;
  /// Whether a blow fires it, so that an amount can be a share of that.
  bool after_blow = false;
  /// Why it cannot take a client's hit list; empty if it can.
  std::string_view no_hit_list = "outside a skill";
};

/// All but `at`, `every` and `event`.
std::span<const std::string_view> step_fields();
/// `row` must have those fields.
Step read_step(const Record& row, const StepSetting& setting, Loading& loading);
/// Whether an amount or a deed is given, rightly or not.
bool gives_outcome(const Record& row);

/// A row's `damage` or `heal`. There is a result if either is given, rightly or not.
std::optional<Amount> read_amount(const Record& row, const StepSetting& setting, const Loading& loading);
/// The `flat`, `percent` and `power` of a table.
void read_terms(const Record& parts, const Schooling& schooling, const Loading& loading, Amount& amount);

/// A field of a step that gives deeds.
struct DeedField {
  std::string_view name;
  void (*read)(const Field& field, Loading& loading, std::vector<Deed>& deeds);
  std::vector<Deed> Step::* list = &Step::deeds;
};

/// In the order that they are done.
std::span<const DeedField> deed_fields();
/// A `damage`, `heal` or `absorb` that is not a table.
double read_flat_amount(const Field& field);

}  // namespace fray::content
