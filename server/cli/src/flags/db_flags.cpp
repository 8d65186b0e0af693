#include "db.hpp"
#include "flags/program.hpp"

namespace fray::cli {

void add_db_commands(Program& program) {
  auto& options = program.keep<DbOptions>();
  CLI::App& db = program.add_family("db", "List, show, export, back up and restore characters", "db list --data saves");
  const auto add = [&](const char* name, const char* does, const char* example, auto action) -> CLI::App& {
    return program.add(db, name, does, example, [&options, action](Format format) { return action(options, format); });
  };
  const auto on_store = [&](CLI::App& command) -> CLI::App& {
    command.add_option("--data", options.data, "The store: a folder, which may be a backup, or a postgresql:// URL")
        ->type_name("STORE");
    return command;
  };
  const auto add_choice = [&](CLI::App& command) {
    command.add_option("--character", options.characters, "Only this one; may be repeated")
        ->type_name("ID")
        ->allow_extra_args(false)
        ->default_str("");
  };

  on_store(add("list", "List the characters", "db list --data saves", list_characters));

  on_store(add("show", "Show all that is saved of a character", "db show ann --data saves", show_character))
      .add_option_function<std::string>(
          "ID", [&options](const std::string& id) { options.characters = {id}; }, "The character")
      ->required();

  add_choice(on_store(
      add("export", "Print characters as JSON, one a line", "db export --data saves > all.jsonl", export_characters)));

  CLI::App& backup = on_store(add("backup", "Copy characters into a new folder, even while a shard serves them",
                                  "db backup backups/monday --data saves", back_up_characters));
  backup.add_option("DIR", options.other, "The folder to make")->required();
  add_choice(backup);

  CLI::App& restore =
      on_store(add("restore", "Copy characters in from a backup, or from any other store",
                   "db restore backups/monday --data saves --character ann --replace", restore_characters));
  restore.add_option("FROM", options.other, "A folder or a postgresql:// URL")->required();
  restore.add_flag("--replace", options.replace, "Write over characters that the store has");
  add_choice(restore);
}

}  // namespace fray::cli
