#include <algorithm>
#include <tuple>

#include <fray/combat/attributes.hpp>

namespace fray {
namespace {

// Far past any game's numbers, yet the product of two is still finite.
constexpr double kLargest = 1e100;

double bounded(double value) {
  return std::clamp(value, -kLargest, kLargest);
}

}  // namespace

void AttributeSheet::set(Source source, std::span<const Modifier> modifiers, double times) {
  remove(source, source);

  const auto order = [](const Entry& entry) {
    return std::tuple{entry.modifier.attribute, entry.modifier.layer, entry.source};
  };
  for (Modifier modifier : modifiers) {
    modifier.flat = bounded(modifier.flat * times);
    modifier.percent = bounded(modifier.percent * times);
    const Entry entry{source, modifier};
    entries_.insert(std::ranges::upper_bound(entries_, order(entry), {}, order), entry);
  }
}

void AttributeSheet::remove(Source first, Source last) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.source >= first && entry.source <= last; });
}

void AttributeSheet::detach() {
  auto unheld = std::ranges::find_if(former_, [](const auto& values) { return values.use_count() == 1; });
  if (unheld == former_.end()) unheld = former_.insert(unheld, std::make_shared<std::vector<double>>());
  unheld->swap(values_);
}

void AttributeSheet::recompute(const Rules& rules, const Archetype& archetype, const Derive& derive) {
  if (values_.use_count() > 1) detach();
  std::vector<double>& values = *values_;
  values.assign(rules.attributes.size(), 0);

  for (const bool primary : {true, false}) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto id = static_cast<AttributeId>(index);
      const Attribute& attribute = rules.attributes[id];
      if (attribute.primary() != primary) continue;

      const auto own = archetype.attributes.find(id);
      double base = own == archetype.attributes.end() ? attribute.base : own->second;
      for (const auto& share : attribute.from) base += (*this)[share.primary] * share.factor;
      if (attribute.script && derive) base += derive(*attribute.script, values);

      values[index] = std::clamp(merge(id, bounded(base)), attribute.min, attribute.max);
    }
  }
}

std::span<const AttributeSheet::Entry> AttributeSheet::entries(AttributeId attribute) const {
  return std::ranges::equal_range(entries_, attribute, {}, [](const Entry& entry) { return entry.modifier.attribute; });
}

double AttributeSheet::merge(AttributeId attribute, double base, std::uint32_t last_layer) const {
  const auto entries = this->entries(attribute);

  double result = base;
  for (auto entry = entries.begin(); entry != entries.end() && entry->modifier.layer <= last_layer;) {
    double flat = 0;
    double percent = 0;
    for (const auto layer = entry->modifier.layer; entry != entries.end() && entry->modifier.layer == layer; ++entry) {
      flat += entry->modifier.flat;
      percent += entry->modifier.percent;
    }
    // A layer takes away everything at most. Otherwise two layers of slows would multiply into a haste.
    result = bounded((result + flat) * std::max(0.0, 1 + percent));
  }
  return result;
}

}  // namespace fray
