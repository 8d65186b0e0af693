// The shard at a glance: its scenes, where its ticks' time goes, and its traffic.
#pragma once

#include "admin/clerk.hpp"
#include "overload.hpp"
#include "tick_times.hpp"

namespace fray::admin {

Clerk::Draft draft_status(const Host& host, const TickTimes& times, const Overload& overload, Time now,
                          json::value traffic);

}  // namespace fray::admin
