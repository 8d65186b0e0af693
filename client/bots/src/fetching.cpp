#include "fetching.hpp"

namespace fray::bots {

void ActionFetcher::act(client::Client& client, Report& counts) {
  const auto& entries = client.scene().animations->actions;
  if (entries.empty()) return;

  const anim::Entry& entry = entries[wanted_ % entries.size()];
  const client::FetchedAction fetched = client.action(entry);
  if (!fetched.directions && fetched.failure.empty()) return;

  ++(fetched.directions ? counts.actions_fetched : counts.actions_failed);
  cache_->actions.erase(entry.hash);
  wanted_ = random_.next();
}

}  // namespace fray::bots
