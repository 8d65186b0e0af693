// One entity's attributes, merged in layers from any number of sources:
//
//     result[n] = (result[n-1] + flat[n]) * (1 + percent[n])
//
// Values are always recomputed from the sources, in a fixed order, so they depend only on which sources are there.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <fray/combat/rules.hpp>

namespace fray {

class AttributeSheet {
 public:
  using Source = std::uint64_t;
  /// What a script adds to a secondary attribute, given the primary ones.
  using Derive = std::function<double(ScriptId, std::span<const double>)>;

  struct Entry {
    Source source = 0;
    Modifier modifier;
  };

  /// Replaces what `source` gives with `modifiers`, each counted `times` over. With none, removes the source.
  void set(Source source, std::span<const Modifier> modifiers, double times = 1);
  /// Removes the sources from `first` to `last`.
  void remove(Source first, Source last);

  /// Merges the primary attributes, then the secondary ones with what the primaries give them.
  void recompute(const Rules& rules, const Archetype& archetype, const Derive& derive = {});

  /// By AttributeId, as of the last recompute().
  std::span<const double> values() const { return *values_; }
  double operator[](AttributeId attribute) const { return values()[static_cast<std::size_t>(attribute)]; }
  /// The values as they are now, whatever becomes of the sheet. It copies nothing.
  std::shared_ptr<const std::vector<double>> snapshot() const { return values_; }

  /// By layer, then source.
  std::span<const Entry> entries(AttributeId attribute) const;
  /// What `base` comes to after the layers up to `last_layer`.
  double merge(AttributeId attribute, double base, std::uint32_t last_layer = UINT32_MAX) const;

  void visit_state(auto& visit) { visit(entries_, values_); }

 private:
  /// Leaves the present values to the snapshots that hold them.
  void detach();

  /// By attribute, then layer, then source.
  std::vector<Entry> entries_;
  std::shared_ptr<std::vector<double>> values_ = std::make_shared<std::vector<double>>();
  /// Earlier values, to be used again once no snapshot holds them.
  std::vector<std::shared_ptr<std::vector<double>>> former_;
};

}  // namespace fray
