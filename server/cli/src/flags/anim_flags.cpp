#include "flags/shared.hpp"

namespace fray::cli {
namespace {

void add_source_options(CLI::App& command, anim_import::ReadOptions& options) {
  command.add_option("--root", options.root, "The node whose motion is the body's, if the one found is not")
      ->type_name("NODE");
  command.add_option("--unit", options.unit, "Metres for one of the file's units; for BVH, 0.01 unless given")
      ->type_name("METRES")
      ->check(between(1e-6, 1e6));

  const auto set_up = [&options](const std::string& axis) {
    options.up = axis == "z" ? anim_import::Up::z : anim_import::Up::y;
  };
  command.add_option_function<std::string>("--up", set_up, "The file's vertical axis, if it does not say")
      ->check(CLI::IsMember({"y", "z"}));
}

}  // namespace

void add_anim_commands(Program& program) {
  auto& options = program.keep<AnimOptions>();
  CLI::App& anim = program.add_family("anim", "Describe animations, or import them into an archive",
                                      "anim show examples/arena/art/roll.bvh");

  CLI::App& show = program.add(anim, "show", "Describe the clips of a source or an archive, or draw them",
                               "anim show hero.glb --clip Roll --svg roll.svg",
                               [&](Format format) { return show_animations(options, format); });
  show.add_option("FILE", options.file, "A .gltf, .glb, .fbx, .bvh, Aseprite .json or cocos2d .plist, or an archive")
      ->required();
  show.add_option("--clip", options.clip, "Only the clip of this name")->type_name("NAME");
  show.add_option("--svg", options.svg, "Also draw each clip's path and events in this file")->type_name("FILE");
  add_source_options(show, options.import.read);

  CLI::App& write = program.add(anim, "import", "Add files' clips to an archive, or make one",
                                "anim import hero.glb dodge.fbx --id hero --table clips.csv --out my-game/animations",
                                [&](Format format) { return import_animations(options, format); });
  write.add_option("FILE", options.import.files, "Sources, as for `show`")->required()->default_str("");
  write.add_option("--out", options.out, "The archive's folder")->type_name("DIR")->required();
  write.add_option("--id", options.import.id, "The animation id of the clips; by default each file's name");
  write.add_option("--table", options.import.table, "A CSV file that names clips, and sets events and delays")
      ->type_name("FILE")
      ->default_str("");
  write.add_flag("--prune", options.import.prune, "Remove the actions of these ids that the files no longer have");
  write.add_option("--clip", options.import.clips, "Only the clip of this name; may be given again")
      ->type_name("NAME")
      ->default_str("")
      ->allow_extra_args(false)
      ->excludes("--prune");
  add_source_options(write, options.import.read);
}

}  // namespace fray::cli
