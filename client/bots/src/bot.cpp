#include "bot.hpp"

#include <algorithm>
#include <utility>

#include "roaming.hpp"

namespace fray::bots {

Bot::Bot(const client::Login& login, std::shared_ptr<client::AssetCache> cache, const Swarm::Settings& settings,
         std::uint64_t seed)
    : client_(login, cache), play_(settings.play), random_(seed), fighter_(Millis{random_.below(1000)}) {
  if (settings.fetch_actions) fetcher_.emplace(std::move(cache), ~seed);
  if (!settings.messages.empty()) sender_.emplace(settings.messages, seed);
  client_.set_witness([this](Vec3 from, Vec3 to) {
    ++testimonies_;
    return client_.scene().terrain->sweep(from, to).barred();
  });
}

void Bot::take_turn(Millis local, Tally& tally) {
  const client::Events& events = client_.update(local);
  if (events.arrived && std::exchange(arrived_before_, true)) {
    ++tally.counts.travels;
    start_afresh();
  }
  tally.counts.stays += events.stays.size();
  if (sender_) sender_->act(client_, events, local, tally.counts);
  if (client_.status() != client::Status::playing) return;

  count(events, tally);
  tally.counts.testimonies += std::exchange(testimonies_, 0);
  if (fetcher_) fetcher_->act(client_, tally.counts);
  if (play_ == Play::fight) {
    fight(tally);
  } else if (client_.body() && !client_.walking()) {
    roam(client_, random_);
  }
  if (client_.scene().bots_jump) hop();
}

void Bot::start_afresh() {
  fighter_ = Fighter{Millis{random_.below(1000)}};
  rider_ = {};
  next_jump_ = {};
}

void Bot::hop() {
  if (client_.now() < next_jump_) return;

  // The first call only sets the time, so that a swarm does not jump as one.
  if (next_jump_ != Time{} && client_.walking() && !client_.casting()) client_.jump();
  next_jump_ = client_.now() + Millis{3000 + random_.below(10'000)};
}

void Bot::fight(Tally& tally) {
  if (fighter_.cast(client_)) ++tally.counts.casts;
  if (client_.casting()) return;

  const bool busy = rider_.act(client_, random_);
  if (rider_.boarded()) ++tally.counts.rides;
  if (busy || !client_.body()) return;

  if (!(client_.scene().bots_chase && fighter_.chase(client_)) && !client_.walking()) roam(client_, random_);
}

void Bot::count(const client::Events& events, Tally& tally) const {
  Report& counts = tally.counts;
  ++tally.turns;
  tally.visible += client_.visible().size();
  counts.visible_max = std::max(counts.visible_max, client_.visible().size());
  for (const Refusal reason : events.corrections)
    ++(reason == Refusal::diverged ? counts.rollbacks : counts.corrections);
  counts.hits += std::ranges::count(events.hits, client_.self().id, &Hit::source);

  for (const client::Verdict& verdict : events.verdicts) {
    if (!verdict.delay) continue;

    ++tally.confirms[*verdict.delay];
    if (!verdict.refusal) continue;
    ++counts.casts_refused;
    ++counts.refusals[*verdict.refusal];
  }
}

}  // namespace fray::bots
