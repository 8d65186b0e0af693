// glTF's nodes and animations.
#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/json/value.hpp>
#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <fray/gltf/file.hpp>

#include "file.hpp"
#include "skeletal/readers.hpp"

namespace fray::anim_import {
namespace {

class GltfReader {
 public:
  explicit GltfReader(const tinygltf::Model& model) : model_(model) {}

  Rig read() {
    for (const tinygltf::Node& node : model_.nodes) rig_.nodes.push_back(read_node(node));
    link_nodes();
    for (const tinygltf::Animation& animation : model_.animations) {
      try {
        rig_.takes.push_back(read_take(animation));
      } catch (const std::runtime_error& cause) {
        throw Fault(fmt::format("in the clip {}, {}", quote(animation.name), cause.what()));
      }
    }
    return std::move(rig_);
  }

 private:
  Node read_node(const tinygltf::Node& source) const {
    Node node{.name = source.name.empty() ? fmt::format("node{}", rig_.nodes.size()) : source.name};
    if (source.camera >= 0 || source.extensions.contains("KHR_lights_punctual")) node.role = Node::Role::equipment;

    const auto given = [&](const std::vector<double>& numbers, std::size_t count) {
      if (numbers.empty() || numbers.size() == count) return !numbers.empty();
      throw Fault(fmt::format("the node {} has {} numbers where {} belong", quote(node.name), numbers.size(), count));
    };
    if (given(source.translation, 3)) node.translation = glm::make_vec3(source.translation.data());
    if (given(source.scale, 3)) node.scale = glm::make_vec3(source.scale.data());
    if (given(source.matrix, 16)) node.matrix = glm::make_mat4(source.matrix.data());
    if (const auto& turn = source.rotation; given(turn, 4)) {
      node.rotation = glm::normalize(glm::dquat{turn[3], turn[0], turn[1], turn[2]});
    }
    return node;
  }

  std::size_t node_at(int index) const {
    gltf::item(model_.nodes, index, "nodes");
    return static_cast<std::size_t>(index);
  }

  void link_nodes() {
    for (std::size_t parent = 0; parent < model_.nodes.size(); ++parent) {
      for (const int index : model_.nodes[parent].children) {
        Node& child = rig_.nodes[node_at(index)];
        if (child.parent) throw Fault(fmt::format("its nodes form a cycle, or {} has two parents", quote(child.name)));
        child.parent = parent;
      }
    }
    for (const tinygltf::Skin& skin : model_.skins) {
      for (const int joint : skin.joints) rig_.nodes[node_at(joint)].role = Node::Role::joint;
    }
  }

  std::vector<double> numbers(int accessor, std::size_t width) {
    keys_ += std::min(gltf::item(model_.accessors, accessor, "accessors").count, 2 * kMaxSourceKeys + 1);
    if (keys_ > 2 * kMaxSourceKeys) throw Fault(fmt::format("the keys pass the limit of {} a file", kMaxSourceKeys));

    std::vector<double> found = gltf::read_numbers(model_, accessor, width);
    if (!std::ranges::all_of(found, [](double each) { return std::isfinite(each); })) {
      throw Fault(fmt::format("accessors[{}] holds NaN or infinity", accessor));
    }
    return found;
  }

  std::vector<double> key_times(const tinygltf::AnimationSampler& sampler) {
    std::vector<double> times = numbers(sampler.input, 1);
    if (times.empty()) throw Fault("a channel has no keys");
    if (!std::ranges::is_sorted(times)) throw Fault("a channel's times go backward");
    return times;
  }

  static Interpolation interpolation(const std::string& word) {
    if (word == "STEP") return Interpolation::step;
    if (word == "CUBICSPLINE") return Interpolation::cubic;
    if (word == "LINEAR" || word.empty()) return Interpolation::linear;
    throw Fault(fmt::format("the interpolation {} is none of STEP, LINEAR and CUBICSPLINE", quote(word)));
  }

  Curve read_curve(const tinygltf::AnimationSampler& sampler, std::vector<double> times, std::size_t width) {
    Curve curve{.interpolation = interpolation(sampler.interpolation), .times = std::move(times)};
    const std::vector<double> flat = numbers(sampler.output, width);
    const std::size_t wanted = curve.times.size() * (curve.interpolation == Interpolation::cubic ? 3 : 1);
    if (flat.size() != wanted * width) {
      throw Fault(fmt::format("a channel has {} values where its times need {}", flat.size() / width, wanted));
    }

    curve.values.reserve(wanted);
    for (std::size_t at = 0; at < flat.size(); at += width) {
      curve.values.emplace_back(flat[at], flat[at + 1], flat[at + 2], width == 4 ? flat[at + 3] : 0);
    }
    return curve;
  }

  Take read_take(const tinygltf::Animation& animation) {
    Take take{.name = animation.name};
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      const auto& sampler = gltf::item(animation.samplers, channel.sampler, "samplers");
      std::vector<double> times = key_times(sampler);
      take.seconds = std::max(take.seconds, times.back());

      const std::string& path = channel.target_path;
      if (path != "translation" && path != "rotation" && path != "scale") continue;

      Track& track = take.tracks[node_at(channel.target_node)];
      if (path == "rotation") {
        track.rotation = read_curve(sampler, std::move(times), 4);
      } else {
        (path == "scale" ? track.scale : track.translation) = read_curve(sampler, std::move(times), 3);
      }
    }
    return take;
  }

  const tinygltf::Model& model_;
  Rig rig_;
  std::size_t keys_ = 0;
};

/// Throws a plainer cause than tinygltf's, if there is one.
void explain_refusal(std::string_view text, const std::filesystem::path& folder) {
  const boost::json::value top = parse_json(text);
  for (const boost::json::value& buffer : json_items(json_member(&top, "buffers"))) {
    const std::string uri = json_text(json_member(&buffer, "uri"));
    if (uri.empty() || uri.starts_with("data:") || uri.find('%') != std::string::npos) continue;

    try {
      const std::size_t size = read_bytes(folder / uri).size();
      const auto* wanted = json_member(&buffer, "byteLength");
      if (wanted != nullptr && wanted->is_int64() && std::cmp_less(size, wanted->get_int64())) {
        throw Fault(fmt::format("is cut short: it has {} of {} bytes", size, wanted->get_int64()));
      }
    } catch (const Fault& fault) {
      throw Fault(fmt::format("its buffer {} {}", quote(uri), fault.what()));
    }
  }
}

}  // namespace

Rig read_gltf(std::string_view bytes, const std::filesystem::path& file) {
  try {
    const tinygltf::Model model = gltf::load(file, as_text(bytes));
    return GltfReader{model}.read();
  } catch (const gltf::Error& error) {
    if (!bytes.starts_with("glTF")) explain_refusal(as_text(bytes), file.parent_path());
    throw Fault(error.what());
  }
}

}  // namespace fray::anim_import
