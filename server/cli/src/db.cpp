#include "db.hpp"

#include <cstdio>
#include <stdexcept>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include <fray/store/copy.hpp>

#include "character_json.hpp"
#include "output.hpp"

namespace fray::cli {
namespace {

namespace json = boost::json;

Selection selection(const DbOptions& options) {
  return {options.characters.begin(), options.characters.end()};
}

/// Goes on past a record that does not parse. Returns how many did not.
std::size_t print_each(StoreReader& store, const DbOptions& options,
                       const std::function<void(std::string_view id, const stored::Character&)>& print) {
  std::size_t damaged = 0;
  visit_characters(store, selection(options), [&](std::string_view id, std::string_view bytes) {
    stored::Character record;
    if (record.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) && record.version() > 0) {
      return print(id, record);
    }
    fmt::print(stderr, "fray: the record of {} is damaged\n", json::serialize(json::string_view{id}));
    ++damaged;
  });

  if (std::fflush(stdout) != 0) throw std::runtime_error("the output cannot be written");
  return damaged;
}

}  // namespace

int list_characters(const DbOptions& options, Format format) {
  constexpr std::string_view kRow = "{:24}  {:16}  {:16}  {:>5}  {}\n";
  const auto store = read_store(options.data);
  if (format == Format::text) fmt::print(kRow, "saved", "archetype", "scene", "level", "id");

  std::size_t count = 0;
  const std::size_t damaged = print_each(*store, options, [&](std::string_view id, const stored::Character& record) {
    ++count;
    const std::string saved = date_text(record.saved_date());
    const std::string level = record.level() > 0 ? std::to_string(record.level()) : "-";
    if (format == Format::text) return fmt::print(kRow, saved, record.archetype(), record.scene(), level, id);

    Record row;
    row.add("id", id).add("saved_date", saved).add("archetype", record.archetype()).add("scene", record.scene());
    if (record.level() > 0) row.add("level", record.level());
    row.print(format);
  });

  if (format == Format::text) fmt::print("\n");
  Record{}.add("characters", count).add("damaged", damaged).print(format);
  return damaged == 0 ? 0 : 1;
}

int show_character(const DbOptions& options, Format format) {
  if (format == Format::json) return export_characters(options, format);

  const auto print = [&](std::string_view id, const stored::Character& record) {
    Record fields;
    for (const auto& [key, value] : character_json(id, record)) {
      if (value.is_string()) {
        fields.add(key, std::string_view{value.get_string()});
      } else if (value.is_double()) {
        fields.add(key, value.get_double());
      } else if (const std::string text = json::serialize(value); text != "null" && text != "{}" && text != "[]") {
        fields.add(key, text);
      }
    }
    fields.print(format);
  };
  return print_each(*read_store(options.data), options, print) == 0 ? 0 : 1;
}

int export_characters(const DbOptions& options, Format /*format*/) {
  const auto print = [](std::string_view id, const stored::Character& record) {
    fmt::print("{}\n", json::serialize(character_json(id, record)));
  };
  return print_each(*read_store(options.data), options, print) == 0 ? 0 : 1;
}

int back_up_characters(const DbOptions& options, Format format) {
  Record{}.add("characters", back_up(*read_store(options.data), options.other, selection(options))).print(format);
  return 0;
}

int restore_characters(const DbOptions& options, Format format) {
  const auto from = read_store(options.other);
  try {
    const std::size_t count = copy_characters(*from, *open_store(options.data), selection(options),
                                              options.replace ? IfPresent::replace : IfPresent::refuse);
    Record{}.add("characters", count).print(format);
    return 0;
  } catch (const CharacterExists& error) {
    throw std::runtime_error(std::string{error.what()} + ": give --replace to write over what the store has");
  }
}

}  // namespace fray::cli
