#include "oracle.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <stdexcept>
#include <string_view>

#include <fray/combat/curves.hpp>
#include <fray/combat/handling.hpp>
#include <fray/combat/readiness.hpp>
#include <fray/mapcodec/codec.hpp>
#include <fray/proto/encoding.hpp>
#include <fray/proto/packing.hpp>

namespace fray::testing {
namespace {

using Names = std::initializer_list<std::string_view>;

bool among(const std::string& word, Names names) {
  return std::ranges::find(names, word) != names.end();
}

template <class Enum>
Enum one_of(const std::string& word, Names names) {
  if (!among(word, names)) throw std::runtime_error("`" + word + "` is not known");
  return static_cast<Enum>(std::ranges::find(names, word) - names.begin());
}

std::ostream& operator<<(std::ostream& out, Vec3 point) {
  return out << point.x << ' ' << point.y << ' ' << point.z;
}

std::ostream& operator<<(std::ostream& out, Pose pose) {
  return out << pose.position << ' ' << pose.yaw;
}

std::ostream& operator<<(std::ostream& out, const proto::PackedPose& pose) {
  return out << pose.x << ' ' << pose.z << ' ' << pose.yaw << ' ' << (pose.y ? std::to_string(*pose.y) : "none");
}

template <class... Parts>
std::string say(const Parts&... parts) {
  std::ostringstream out;
  out << std::setprecision(12);
  ((out << ' ' << parts), ...);
  return out.str();
}

std::string about_codec(const std::string& name, Words& in) {
  if (name == "yaw") return say(proto::unpack_yaw(static_cast<std::uint16_t>(in.number())));
  if (name == "hash") return say("#" + std::to_string(proto::content_hash(in.bytes())));

  const auto known = proto::read_pose(in.bytes());
  if (!known) return say("refused");
  if (name == "pose") return say(*known);

  const std::string records = in.bytes();
  proto::MoveReader reader{records};
  std::string answer;
  while (const auto alias = reader.next_alias()) {
    proto::PackedPose pose = *known;
    reader.apply(pose);
    answer += say(*alias, pose);
  }
  return reader.cut_short() ? say("refused") : answer;
}

std::string about_shape(Words& in) {
  const auto kind = one_of<Shape::Kind>(in.word(), {"sphere", "rectangle", "sector", "ring"});
  const Shape shape{kind, in.number(), in.number(), in.number(), in.number(), in.number(), in.number()};
  const Pose at = in.pose();
  return say(touches(shape, at, {in.point(), in.number(), in.number()}));
}

std::string about_driving(Words& in) {
  const Handling handling{.acceleration = in.number_or_none(), .turn_rate = in.number_or_none()};
  const Momentum before{in.number(), in.pose()};
  const Momentum::Step step{in.pose(), in.pose(), in.number(), in.number()};
  const Momentum after = before.after(handling, step);
  return say(after.speed, after.error, after.strain(step.to.position));
}

}  // namespace

std::string Words::word() {
  std::string word;
  if (!(stream_ >> word)) throw std::runtime_error("the line has too few words");
  return word;
}

std::optional<double> Words::number_or_none() {
  const std::string text = word();
  return text == "none" ? std::nullopt : std::optional{std::stod(text)};
}

std::string Words::bytes() {
  const std::string hex = word();
  std::string bytes;
  for (std::size_t at = 2; at < hex.size(); at += 2) {
    bytes.push_back(static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16)));
  }
  return bytes;
}

std::string Oracle::answer(const std::string& question) {
  Words in{question};
  const std::string name = in.word();

  if (among(name, {"hash", "yaw", "pose", "moves"})) return about_codec(name, in);
  if (among(name, {"ground", "gap", "sight", "clearance", "sweep", "slide"})) return about_terrain(name, in);
  if (among(name, {"dash", "rush", "blink"})) return own_move(name, in);
  if (among(name, {"knockback", "knock_up"})) return knock(name, in);
  if (name == "jump") return jump(in);
  if (name == "touches") return about_shape(in);
  if (name == "drive") return about_driving(in);
  if (name == "skill") return skill(in);
  if (name == "cue") return cue(in);
  return set_up(name, in);
}

std::string Oracle::set_up(const std::string& name, Words& in) {
  if (name == "map") {
    const GridTerrain bare{mapcodec::decode_map(in.bytes())};
    terrain_.emplace(bare, mapcodec::decode_blockers(in.bytes()));
  } else if (name == "close") {
    const BlockerId blocker{static_cast<std::uint32_t>(in.number())};
    terrain_.value().set_closed(blocker, in.flag());
  } else if (name == "body") {
    archetype_.height = in.number();
    archetype_.jump_height = in.number();
    archetype_.root_scale = in.number();
  } else if (name == "clip") {
    archetype_.clips[in.word()] = static_cast<ClipId>(rules_.clips.size());
    Clip& clip = rules_.clips.emplace_back(Clip{in.time()});
    while (!in.done()) clip.root.push_back({in.time(), in.point(), in.number()});
  } else if (name == "event") {
    rules_.clips.back().events.push_back({in.word(), in.time()});
  } else {
    throw std::runtime_error("`" + name + "` is not known");
  }
  return {};
}

std::string Oracle::about_terrain(const std::string& name, Words& in) const {
  const Terrain& terrain = terrain_.value();
  const Vec3 from = in.point();
  if (name == "ground") {
    const auto ground = terrain.ground(from);
    return ground ? say(*ground) : say("none");
  }
  if (name == "gap") {
    const auto gap = terrain.gap(from);
    return gap ? say(gap->floor, gap->ceiling, gap->standable) : say("none");
  }

  const Vec3 to = in.point();
  if (name == "sight") return say(terrain.sight(from, to));
  if (name == "clearance") return say(terrain.clearance(from, to, in.number()));
  if (name == "slide") return say(slide(terrain, from, to));

  constexpr auto kStops = std::to_array<std::string_view>({"none", "x", "z", "floor"});
  const Sweep sweep = Footprint{terrain, in.number()}.sweep(from, to);
  return say(sweep.end, kStops.at(static_cast<std::size_t>(sweep.stop)));
}

std::string Oracle::jump(Words& in) const {
  const Pose from = in.pose();
  const Vec3 velocity = in.point();
  const bool lift = in.flag();
  return trace(lay_jump({terrain_.value(), archetype_, from}, velocity, lift, in.number()));
}

std::string Oracle::own_move(const std::string& name, Words& in) const {
  const Pose from{in.point()};
  const Pose aim = in.pose();

  Deed deed;
  if (name == "dash") deed = deed::Dash{in.word(), in.number_or_none(), in.number_or_none(), in.number()};
  if (name == "rush") deed = deed::Rush{in.number(), in.number()};
  if (name == "blink") deed = deed::Blink{in.number()};
  return trace(lay_own_move({terrain_.value(), archetype_, from}, {rules_, archetype_}, deed, aim));
}

std::string Oracle::knock(const std::string& name, Words& in) const {
  Motion curve{.duration = in.time(), .from = in.pose(), .to = in.point()};
  curve.state = name == "knockback" ? MotionState::knockback : MotionState::knock_up;
  (name == "knockback" ? curve.scale : curve.height) = in.number();
  return trace(curve);
}

std::string Oracle::trace(const std::optional<Motion>& curve) const {
  if (!curve) return say("none");

  const auto at = [&](Millis time) { return curve_pose(*curve, Time{time}, terrain_.value(), rules_.clips); };
  return say(curve->duration.count(), at(curve->duration / 3), at(curve->duration * 2 / 3), curve->end());
}

std::string Oracle::skill(Words& in) {
  const auto name = [&] {
    const std::string word = in.word();
    return word == "none" ? std::string{} : word;
  };
  Skill skill;
  skill.hasted = true;
  skill.action = {name(), name(), name()};
  skill.cast_time = in.time();
  skill.channel_time = in.time();
  skill.steps.emplace_back().event = name();

  const Schedule schedule = schedule_of(skill, {rules_, archetype_});
  gesture_ = gesture_of(skill, schedule, Time{}, in.number());
  const Beat beat = next_beat(skill.steps.front(), schedule, {}, rules_.clips).value();
  const std::string gesture =
      gesture_ ? say(gesture_->start.time_since_epoch().count(), gesture_->duration.count()) : say("none");
  return say(schedule.channel_time.count(), beat.at.count()) + gesture;
}

std::string Oracle::cue(Words& in) const {
  const Names motions{"idle", "move", "jump", "fall", "dash", "knockback", "knock_up", "ride", "dead"};
  const Names actions{"none", "cast", "channel", "stun", "fear"};

  const EntityId entity{std::stoull(in.word())};
  const Motion motion{one_of<MotionState>(in.word(), motions), Time{in.time()}, in.number(), in.time()};
  const Action action{one_of<ActionState>(in.word(), actions), Time{in.time()}, in.time()};
  const Acting acting{.gesture = gesture_, .hit_stop = {Time{in.time()}, in.time()}};
  const auto cue = cue_at({rules_, archetype_}, entity, motion, action, acting, Time{in.time()});
  if (!cue) return say("none");

  const auto named = std::ranges::find_if(archetype_.clips, [&](const auto& clip) { return clip.second == cue->clip; });
  return say(named->first, cue->at.count(), cue->held);
}

}  // namespace fray::testing
