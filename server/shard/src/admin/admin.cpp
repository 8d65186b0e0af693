#include "admin/admin.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "admin/access.hpp"
#include "admin/animations.hpp"
#include "admin/content.hpp"
#include "admin/incidents.hpp"
#include "admin/inspector.hpp"
#include "admin/live_map.hpp"
#include "admin/lua_watch.hpp"
#include "admin/machinery.hpp"
#include "admin/players.hpp"
#include "admin/scene_map.hpp"
#include "admin/scenes.hpp"
#include "admin/status.hpp"
#include "admin/traffic.hpp"
#include "local_request.hpp"
#include "names.hpp"

namespace fray::admin {

class Admin::Desk : private Subjects {
 public:
  Desk(const Subjects& subjects, std::string token) : Subjects(subjects), access_(std::move(token)), lua_(host) {}

  net::HttpResponse answer(const net::HttpRequest& request) {
    if (auto refused = access_.refusal_of(request)) {
      log.admin_refused(request.peer.host, refused->status);
      return *std::move(refused);
    }
    const Route* route = find_route(std::string_view{request.path}.substr(kRoutes.size()));
    return route != nullptr ? in_turn(*route, request) : refusal(404, "there is no such admin route");
  }

  net::HttpResponse inspect(const net::HttpRequest& request) {
    static constexpr Route kInspect{Method::get, "inspect", "character scene id", &Desk::machinery};

    if (const std::string_view why = why_not_local(request); !why.empty()) return refusal(403, why);
    if (from_another_origin(request)) return refusal(403, "a page of another origin may not use this route");
    return in_turn(kInspect, request);
  }

  void tick(Time now) {
    now_ = now;
    traffic_.tick(now_);
  }

  void stepped(std::size_t scene, const Events& events) {
    const TickTimes::Aside timed{times, TickTimes::Phase::admin};
    live_map_.stepped(scene, host.scene(scene).world().now(), events);
    inspector_.stepped(host, scene, events, now_);
    incidents_.stepped(host, scene, events, now_);
    lua_.stepped(scene, now_);
  }

  void ended(std::size_t scene) {
    live_map_.forget(scene);
    lua_.forget(scene);
  }

  Traffic& traffic() { return traffic_; }

 private:
  enum class Method : std::uint8_t { get, post };

  struct Route {
    Method method;
    std::string_view name;
    std::string_view fields;
    net::HttpResponse (Desk::*answer)(const Request&);
  };

  static const Route* find_route(std::string_view name) {
    static constexpr auto kAll = std::to_array<Route>({
        {Method::get, "status", "", &Desk::status},
        {Method::get, "players", "scene instance find", &Desk::players},
        {Method::get, "map", "scene instance", &Desk::map},
        {Method::get, "live", "scene instance watch after", &Desk::live},
        {Method::get, "entity", "scene instance id", &Desk::entity},
        {Method::get, "suspects", "", &Desk::suspects},
        {Method::get, "scripts", "scene instance", &Desk::scripts},
        {Method::get, "heap", "scene instance", &Desk::heap},
        {Method::get, "content", "", &Desk::content},
        {Method::get, "animations", "", &Desk::animations},
        {Method::post, "kick", "character reason", &Desk::kick},
        {Method::post, "reload", "wait", &Desk::reload},
        {Method::post, "skill", "key enabled", &Desk::skill},
        {Method::post, "defragment", "scene instance mode", &Desk::defragment},
        {Method::post, "save", "characters", &Desk::save},
        {Method::post, "open", "scene instance", &Desk::open},
        {Method::post, "end", "scene instance", &Desk::end},
        {Method::post, "travel", "character scene instance", &Desk::travel},
    });
    const auto* found = std::ranges::find(kAll, name, &Route::name);
    return found == kAll.end() ? nullptr : found;
  }

  bool has_time() const { return times.spent(TickTimes::Phase::admin) < Millis{2}; }

  net::HttpResponse in_turn(const Route& route, const net::HttpRequest& request) {
    if (has_time()) return carry_out(route, request);

    return {.later = [this, &route, request, begun = std::optional<net::HttpResponse>{}]() mutable {
      if (!begun && has_time()) begun = carry_out(route, request);
      return begun && begun->later ? begun->later() : begun;
    }};
  }

  net::HttpResponse carry_out(const Route& route, const net::HttpRequest& request) {
    const TickTimes::Aside timed{times, TickTimes::Phase::admin};

    if (request.post != (route.method == Method::post)) {
      net::HttpResponse response = refusal(405, request.post ? "this route takes a GET" : "this route takes a POST");
      if (!request.post) response.allow = "POST";
      return response;
    }

    const logging::Fields who{{"peer", request.peer.host}};
    try {
      return (this->*route.answer)(Request{request, route.fields});
    } catch (const Refused& refused) {
      return refusal(refused.status, refused.what());
    } catch (const std::exception& error) {
      return refusal(500, error.what());
    }
  }

  // ---- Looking ----

  net::HttpResponse status(const Request& /*request*/) {
    return clerk_.write(draft_status(host, times, overload, now_, traffic_.look(now_)));
  }

  net::HttpResponse players(const Request& request) {
    return reply(list_players(host, request.scene(host), request.text("find")));
  }

  net::HttpResponse map(const Request& request) {
    return clerk_.write([scene = host.scene(request.scene(host)).definition()] { return describe_map(scene); });
  }

  net::HttpResponse live(const Request& request) {
    const LiveMap::Asked asked{request.scene(host), {request.number("watch")}, Time{Millis{request.number("after")}}};
    return clerk_.write(live_map_.look(host, asked));
  }

  net::HttpResponse entity(const Request& request) {
    request.required("id");
    return reply(inspector_.look(host, request.scene(host), {request.number("id")}, now_));
  }

  net::HttpResponse suspects(const Request& /*request*/) {
    return reply(json::object{{"time", millis(now_)}, {"suspects", incidents_.suspects(host, now_)}});
  }

  net::HttpResponse scripts(const Request& request) {
    const std::size_t scene = request.scene(host);
    json::object described = lua_.profile(scene, now_);
    described["errors"] = incidents_.script_errors(host.scene(scene).definition().key);
    return reply(described);
  }

  net::HttpResponse heap(const Request& request) { return reply(lua_.heap(request.scene(host), now_)); }

  net::HttpResponse content(const Request& /*request*/) { return clerk_.write(draft_content(host, reloader, now_)); }

  net::HttpResponse animations(const Request& /*request*/) { return clerk_.write(draft_animations(host.animations())); }

  net::HttpResponse machinery(const Request& request) {
    const std::string character = request.text("character");
    const auto found =
        character.empty() ? Whereabouts{request.scene(host), {request.number("id")}} : find_player(host, character);
    if (!found) throw Refused(409, "character: it is in no scene just now");

    const auto [scene, player] = *found;
    json::object described = describe_machinery(host, scene, player);
    described["reasons"] = incidents_.offences(host.character(scene, player));
    return reply(described);
  }

  // ---- Acting ----

  net::HttpResponse kick(const Request& request) {
    const std::string character = request.required("character");
    json::object kicked = identify(host, admin::kick(host, character, request.text("reason")));
    kicked["character"] = character;
    const logging::Fields whom{{"character", character}};
    spdlog::info("admin at {}: kicked {:?}", request.peer(), character);
    return reply(kicked);
  }

  net::HttpResponse reload(const Request& request) {
    const bool wait = request.flag("wait").value_or(true);
    spdlog::info("admin at {}: asked for a reload", request.peer());
    return ask_for_reload(host, reloader, wait);
  }

  net::HttpResponse skill(const Request& request) {
    const std::string key = request.required("key");
    const std::optional<bool> enabled = request.flag("enabled");
    if (!enabled) throw Refused(400, "enabled: it is missing");

    try {
      host.set_skill_enabled(key, *enabled);
    } catch (const std::invalid_argument& error) {
      throw Refused(404, std::string{"key: "} + error.what());
    }
    spdlog::info("admin at {}: {} the skill {:?}", request.peer(), *enabled ? "enabled" : "disabled", key);
    return reply(json::object{{"key", key}, {"enabled", *enabled}});
  }

  net::HttpResponse defragment(const Request& request) {
    const std::size_t scene = request.scene(host);
    const std::string given = request.text("mode");
    const std::string mode = given.empty() ? "full" : given;
    if (mode != "light" && mode != "full") throw Refused(400, "mode: it must be light or full");

    if (mode == "light") host.scene(scene).scripts().trim();
    if (mode == "full") host.scene(scene).scripts().begin_swap();
    spdlog::info("admin at {}: asked for a {} defragmentation of {}", request.peer(), mode, label_of(host, scene));

    json::object asked = identify(host, scene);
    asked["mode"] = mode;
    return reply(asked, mode == "full" ? 202 : 200);
  }

  net::HttpResponse save(const Request& request) {
    if (!has_store) throw Refused(409, "this shard keeps no characters: start it with --data");

    net::HttpResponse response = save_characters(host, request.texts("characters"));
    spdlog::info("admin at {}: asked for a save", request.peer());
    return response;
  }

  net::HttpResponse open(const Request& request) { return open_instance(host, request); }
  net::HttpResponse end(const Request& request) { return end_instance(host, request); }
  net::HttpResponse travel(const Request& request) { return order_travel(host, request); }

  Access access_;
  /// The shard's, at the latest step. An instance has a time of its own.
  Time now_;
  Traffic traffic_;
  LiveMap live_map_;
  Inspector inspector_;
  Incidents incidents_;
  LuaWatch lua_;
  Clerk clerk_;
};

net::HttpResponse turned_off() {
  return refusal(403, "this shard has no admin token: start it with --admin-token-file or FRAY_ADMIN_TOKEN");
}

Admin::Admin(const Subjects& subjects, std::string token) : desk_(std::make_unique<Desk>(subjects, std::move(token))) {}

Admin::~Admin() = default;

net::HttpResponse Admin::answer(const net::HttpRequest& request) {
  return desk_->answer(request);
}

net::HttpResponse Admin::inspect(const net::HttpRequest& request) {
  return desk_->inspect(request);
}

void Admin::tick(Time now) {
  desk_->tick(now);
}

void Admin::sent(std::string_view frame) {
  desk_->traffic().sent(frame);
}

void Admin::received(std::string_view frame) {
  desk_->traffic().received(frame);
}

void Admin::stepped(std::size_t scene, const Events& events) {
  desk_->stepped(scene, events);
}

void Admin::ended(std::size_t scene) {
  desk_->ended(scene);
}

}  // namespace fray::admin
