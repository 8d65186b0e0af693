#include <fray/lua_ext/heap.hpp>

namespace fray::lua {
namespace {

double share_of(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

bool has_passed(Millis wait, std::optional<Time> since, Time now) {
  return !since || now - *since >= wait;
}

}  // namespace

double HeapFigures::fragmentation() const {
  return share_of(free - largest_free, free);
}

double HeapFigures::waste() const {
  return share_of(free, held);
}

bool HeapPolicy::due(Time now) const {
  return has_passed(settings_.sample_every, sampled_, now);
}

HeapPolicy::Verdict HeapPolicy::sample(Time now, const HeapFigures& figures) {
  const bool fragmented = figures.free >= settings_.min_free && figures.fragmentation() >= settings_.warn_fragmentation;
  const Verdict verdict{.warn = fragmented && !known_ && has_passed(settings_.pause, warned_, now),
                        .defragment = needs_defragmenting(figures) && has_passed(settings_.pause, ran_, now)};

  sampled_ = now;
  known_ = fragmented && (known_ || verdict.warn);
  if (verdict.warn) warned_ = now;
  if (verdict.defragment) ran_ = now;
  return verdict;
}

bool HeapPolicy::needs_defragmenting(const HeapFigures& figures) const {
  if (figures.free < settings_.min_free) return false;

  const bool splintered =
      figures.fragmentation() >= settings_.defragment_fragmentation && figures.largest_free < settings_.small_block;
  return splintered || figures.waste() >= settings_.defragment_waste;
}

}  // namespace fray::lua
