// What there is to tell of each entity that somebody sees, encoded once for all of its observers.
//
// Entities go by index here. Ticks are counted by aoi::Interest::updates().
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <fray/proto/encoding.hpp>

#include "describer.hpp"

namespace fray {

using Tick = std::uint32_t;

class Bulletin {
 public:
  /// All that is read of an entity with nothing to tell. It is kept small, since every observer reads it.
  struct Headline {
    proto::PackedPose pose;
    bool riding = false;
    /// The latest ticks in which it stopped or changed state, and in which it had news.
    Tick changed_state = 0;
    Tick had_news = 0;
  };

  /// News is kept for `memory` ticks, so every observer must read at least that often.
  Bulletin(const Scene& scene, const Describer& describer, Tick memory)
      : scene_(scene), describer_(describer), memory_(memory) {}

  /// A player gets its own news, whether or not anyone else sees it.
  void follow(EntityId player) { page(player).player = player; }
  void post(const Events& events);

  /// The fields of its Enter but the alias. From this call on, its headline is right for as long as it is seen.
  std::string_view introduction(EntityId entity);

  /// For a hidden player: appends an Update with the Side of an entity that it owns or leads, which others get without
  /// its id. Nothing for any other entity.
  void confide(EntityId player, EntityId entity, std::string& frame);

  /// Whether any entity that is seen has a hidden master or owner.
  bool veils_any() const { return !veiled_.empty(); }

  const Headline& headline(std::uint32_t index) const { return headlines_[index]; }
  /// Its Updates of the ticks after `tick`, as fields of a ServerFrame.
  std::string_view news_after(std::uint32_t index, Tick tick) const;

  void prefetch_page(std::uint32_t index) const;
  /// Asks for its memory. After this, introduction() leaves all that news_after() gives where it is.
  void prepare_introduction(EntityId entity);

 private:
  struct Page {
    struct Item {
      Tick tick = 0;
      std::uint32_t size = 0;
    };

    EntityId player;
    /// The Update being put together in this tick.
    wire::Update* draft = nullptr;
    std::string news;
    boost::container::small_vector<Item, 2> items;
    /// Its Enter's archetype and state, and then its pose as of the tick `introduced`.
    std::string introduction;
    Tick introduced = 0;
    /// The length before the pose, while that part is known to hold; or else 0.
    std::size_t lasting = 0;
  };

  /// A strike that a hit may stand for.
  struct Plain {
    /// Its target, caster, cause and time.
    std::tuple<EntityId, EntityId, Cause, Time> key;
    const Strike* strike = nullptr;
    bool told = false;
  };

  void outdate_introductions(const Events& events);
  void post_change(Change change);
  void post_property(PropertyChange change);
  void post_blows(const Events& events);
  /// Whether the hit is the first to stand for a plain strike.
  bool claim_strike(const Hit& hit);
  /// Tells the whole Side of those whose master or owner has come out of hiding.
  void unveil();

  Tick tick() const { return scene_.interest().updates(); }
  Page& page(EntityId entity);
  bool seen(EntityId entity);
  bool standing(EntityId entity) const;
  wire::Update& draft(EntityId entity);
  void update_headline(EntityId entity);
  void file(std::uint32_t index);

  const Scene& scene_;
  const Describer& describer_;
  Tick memory_;
  std::uint32_t edition_ = 0;
  std::vector<Headline> headlines_;
  std::vector<Page> pages_;
  std::vector<std::uint32_t> drafted_;
  /// By key.
  std::vector<Plain> plain_;
  std::set<EntityId> veiled_;
  proto::Scratch scratch_;
};

}  // namespace fray
