// The running content: asking for a reload, what came of the last, and which skills are switched off.
#pragma once

#include "admin/clerk.hpp"
#include "reloader.hpp"

namespace fray::admin {

Clerk::Draft draft_content(const Host& host, const Reloader& reloader, Time now);

/// With `wait`, the answer is the outcome, unless that takes too long. Both must outlive the response.
net::HttpResponse ask_for_reload(const Host& host, Reloader& reloader, bool wait);

}  // namespace fray::admin
