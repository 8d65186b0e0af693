// The scenes that a host is running, and how much room they have. Plain ones last as long as it does.
//
// An instance begins when it is wanted. It is ending once the game says so or it has been empty for long enough, and
// from then on nobody can enter it and its name is free. It ends when the last player has gone.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>

#include "room.hpp"

namespace fray {

class Rooms {
 public:
  /// Throws std::invalid_argument if the settings' scenes will not do.
  Rooms(const Room::Context& context, Date date);

  /// By number. There is always one, and the first is plain.
  auto all() { return std::views::values(rooms_); }
  auto all() const { return std::views::values(rooms_); }
  std::size_t size() const { return rooms_.size(); }
  Room& first() { return rooms_.begin()->second; }
  Room& at(std::size_t number) { return rooms_.at(number); }

  /// Each of these is null if there is none.
  Room* find(std::size_t number);
  Room* find(const Venue& venue);
  Room* of(std::string_view character);

  /// Keys, with those of instanced scenes.
  const std::set<std::string, std::less<>>& hosted() const { return hosted_; }
  /// The venue must be of a hosted scene. It begins an instance that is not running, however many are.
  Room& open(const Venue& venue);
  /// Whether open() would keep within the scene's most instances.
  bool may_open(const Venue& venue) const;
  void end(const Room& room);
  bool ending(const Room& room) const;

  /// Players, and places that are kept for them.
  std::size_t population() const;
  bool shard_holds(std::size_t more) const;
  /// Whether so many more fit the venue, which must be of a hosted scene.
  bool scene_holds(const Venue& venue, std::size_t more);
  /// They count towards the room, and towards the shard even once the room has ended.
  Booking book(const Room& room, std::size_t count) const;

  void begin_step(Time now, Date date);
  /// Ends the instances whose time has come.
  void finish_step();

 private:
  struct Vacancy {
    Time since;
    /// The room's next step at that time, which is yet to bring out the calls that the logic made as the last one left.
    Time next_step;
  };

  Room& add(const Venue& venue);
  bool is_over(const Room& room);

  Room::Context context_;
  std::set<std::string, std::less<>> hosted_;
  Time now_;
  Date date_;

  std::map<std::size_t, Room> rooms_;
  std::size_t next_number_ = 0;
  /// Of those that are not ending.
  std::map<Venue, std::size_t> numbers_;
  /// By number, for instances with no player.
  std::map<std::size_t, Vacancy> vacancies_;
  Places places_;
};

}  // namespace fray
