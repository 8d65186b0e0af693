// FBX, through assimp. What version 5.2 gives needs mending:
// - it leaves the unit and the axes as they are in the file, and only reports them;
// - it splits a node that has pivots or a pre-rotation into a chain of helpers, named NODE_$AssimpFbx$_STEP. Without
//   pivots it then gives the whole animated transform to NODE itself, so the helpers' rest would count twice;
// - in that transform it applies a post-rotation as written, where FBX and the helper apply its inverse;
// - a damaged file can crash it or keep it busy.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <span>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fray/content/clip_table.hpp>

#include "file.hpp"
#include "skeletal/readers.hpp"

namespace fray::anim_import {
namespace {

constexpr std::string_view kHelperMark = "_$AssimpFbx$_";
constexpr std::string_view kBinaryFbxMark = "Kaydara FBX Binary";

const aiScene* load_fbx(Assimp::Importer& importer, std::string_view bytes) {
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_MATERIALS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_TEXTURES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
  return importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
}

rlim_t address_space_used() {
  rlim_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages;
  return pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
}

/// Loads it in a process of its own, with a limit on its work, to learn whether assimp comes back.
void try_apart(std::string_view bytes) {
  const pid_t child = fork();
  if (child < 0) throw Fault("cannot be read, since no process can be started to try it in");
  if (child == 0) {
    const rlim_t seconds = 5 + (bytes.size() >> 20);
    const rlimit work{seconds, seconds};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CPU, &work);
    setrlimit(RLIMIT_CORE, &no_core);
    const rlim_t most = address_space_used() + (rlim_t{1} << 30) + 32 * bytes.size();
    const rlimit memory{most, most};
    setrlimit(RLIMIT_AS, &memory);
    close(STDERR_FILENO);

    Assimp::Importer importer;
    const bool loaded = load_fbx(importer, bytes) != nullptr;
    _exit(!loaded && std::string_view{importer.GetErrorString()}.find("bad_alloc") != std::string_view::npos ? 1 : 0);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) throw Fault("is damaged: the FBX reader crashes on it, or runs out of time or memory");
}

template <class Number>
Number global_setting(const aiScene& scene, const std::string& key, Number otherwise) {
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, otherwise);
  return otherwise;
}

glm::dmat3 fbx_axes(const aiScene& scene) {
  constexpr std::array kNames{"CoordAxis", "UpAxis", "FrontAxis"};
  glm::dmat3 axes{0};
  for (int ours = 0; ours < 3; ++ours) {
    const std::string name = kNames.at(ours);
    const auto theirs = global_setting<std::int32_t>(scene, name, ours);
    if (theirs >= 0 && theirs < 3)
      axes[theirs][ours] = global_setting<std::int32_t>(scene, name + "Sign", 1) < 0 ? -1 : 1;
  }
  if (glm::determinant(axes) == 0) throw Fault("its CoordAxis, UpAxis and FrontAxis are not three different axes");
  return axes;
}

double fbx_unit(const aiScene& scene) {
  // Its type differs between versions of assimp.
  const double centimetres =
      global_setting<double>(scene, "UnitScaleFactor", global_setting<float>(scene, "UnitScaleFactor", 1));
  if (!(centimetres > 0)) throw Fault(fmt::format("its UnitScaleFactor is {}", centimetres));
  return centimetres / 100;
}

class FbxReader {
 public:
  explicit FbxReader(const aiScene& scene) : scene_(scene) {}

  Rig read() {
    rig_.unit = fbx_unit(scene_);
    rig_.axes = fbx_axes(scene_);
    read_nodes();
    read_roles();
    for (const aiAnimation* animation : std::span{scene_.mAnimations, scene_.mNumAnimations}) read_take(*animation);
    return std::move(rig_);
  }

 private:
  void read_nodes() {
    std::vector<const aiNode*> found{scene_.mRootNode};
    rig_.nodes.push_back({.role = Node::Role::pivot});
    for (std::size_t parent = 0; parent < found.size(); ++parent) {
      for (const aiNode* child : std::span{found[parent]->mChildren, found[parent]->mNumChildren}) {
        by_name_.emplace(child->mName.C_Str(), found.size());
        found.push_back(child);
        rig_.nodes.push_back(read_node(*child));
        rig_.nodes.back().parent = parent;
      }
    }
  }

  static Node read_node(const aiNode& source) {
    Node node{.name = source.mName.C_Str()};
    node.matrix = glm::transpose(glm::dmat4{glm::make_mat4(&source.mTransformation.a1)});
    if (node.name.find(kHelperMark) == std::string::npos) return node;

    node.role = Node::Role::pivot;
    const std::string step = node.name.substr(node.name.find(kHelperMark) + kHelperMark.size());
    // These move a mesh, and not its node.
    if (step.starts_with("Geometric")) node.matrix.reset();
    return node;
  }

  void read_roles() {
    const auto cast = [&](const aiString& name, Node::Role role) {
      if (const auto found = by_name_.find(name.C_Str()); found != by_name_.end())
        rig_.nodes[found->second].role = role;
    };
    for (const aiCamera* camera : std::span{scene_.mCameras, scene_.mNumCameras})
      cast(camera->mName, Node::Role::equipment);
    for (const aiLight* light : std::span{scene_.mLights, scene_.mNumLights}) cast(light->mName, Node::Role::equipment);
    for (const aiMesh* mesh : std::span{scene_.mMeshes, scene_.mNumMeshes}) {
      for (const aiBone* bone : std::span{mesh->mBones, mesh->mNumBones}) cast(bone->mName, Node::Role::joint);
    }
  }

  void read_take(const aiAnimation& animation) {
    Take take{.name = animation.mName.C_Str(), .seconds = animation.mDuration / animation.mTicksPerSecond};
    for (const aiNodeAnim* channel : std::span{animation.mChannels, animation.mNumChannels}) {
      const auto found = by_name_.find(channel->mNodeName.C_Str());
      if (found == by_name_.end()) continue;

      take.tracks[found->second] = read_track(*channel, animation.mTicksPerSecond);
      if (rig_.nodes[found->second].role != Node::Role::pivot) silence_helpers(take, found->second);
    }
    rig_.takes.push_back(std::move(take));
  }

  static Track read_track(const aiNodeAnim& channel, double ticks_a_second) {
    Track track;
    for (const auto& key : std::span{channel.mPositionKeys, channel.mNumPositionKeys}) {
      track.translation.add(key.mTime / ticks_a_second, glm::dvec3{key.mValue.x, key.mValue.y, key.mValue.z});
    }
    for (const auto& key : std::span{channel.mRotationKeys, channel.mNumRotationKeys}) {
      track.rotation.add(key.mTime / ticks_a_second,
                         glm::dquat{key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z});
    }
    for (const auto& key : std::span{channel.mScalingKeys, channel.mNumScalingKeys}) {
      track.scale.add(key.mTime / ticks_a_second, glm::dvec3{key.mValue.x, key.mValue.y, key.mValue.z});
    }
    return track;
  }

  /// The node's own track already holds what its helpers do.
  void silence_helpers(Take& take, std::size_t node) const {
    const std::string prefix = rig_.nodes[node].name + std::string{kHelperMark};
    for (auto at = rig_.nodes[node].parent; at && rig_.nodes[*at].name.starts_with(prefix);
         at = rig_.nodes[*at].parent) {
      const Node& helper = rig_.nodes[*at];
      take.tracks[*at] = {};
      if (helper.name != prefix + "PostRotation") continue;

      // Once to take out what assimp put in, and once more as FBX means it.
      const glm::dquat inverse = glm::quat_cast(*helper.matrix);
      for (glm::dvec4& key : take.tracks[node].rotation.values) {
        const glm::dquat mended = glm::dquat{key.w, key.x, key.y, key.z} * inverse * inverse;
        key = {mended.x, mended.y, mended.z, mended.w};
      }
    }
  }

  const aiScene& scene_;
  Rig rig_;
  std::map<std::string, std::size_t> by_name_;
};

}  // namespace

Rig read_fbx(std::string_view bytes) {
  const bool binary = bytes.starts_with(kBinaryFbxMark);
  if (!binary) {
    bytes = as_text(bytes);
    if (bytes.find("FBXHeaderExtension") == std::string_view::npos) throw Fault("is not an FBX file");
  }
  try_apart(bytes);

  Assimp::Importer importer;
  const aiScene* scene = load_fbx(importer, bytes);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    throw Fault("is cut short, damaged or older than FBX 2011: " + plain_text(importer.GetErrorString()));
  }
  return FbxReader{*scene}.read();
}

}  // namespace fray::anim_import
