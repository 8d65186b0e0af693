// What the subcommands print: a result as a table or as one line of JSON, and progress on a terminal.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "commands.hpp"

namespace fray::cli {

/// Named values, in the order added.
class Record {
 public:
  Record& add(std::string_view key, std::string_view text);
  Record& add(std::string_view key, double number);
  Record& add(std::string_view key, std::integral auto number) { return add_both(key, std::to_string(number)); }
  Record& add(std::string_view key, const Record& record);
  Record& add(std::string_view key, const std::vector<double>& numbers);
  Record& add(std::string_view key, const std::vector<Record>& records);

  void print(Format format) const;

 private:
  struct Field {
    std::string key;
    std::string json;
    std::string text;
  };

  Record& add_both(std::string_view key, const std::string& value);
  std::string json() const;
  std::string line() const;

  std::vector<Field> fields_;
};

/// Adds what bots measure of their own play, which `bots` and `sim` both print.
void add_play(Record& record, const bots::Report& report);

/// A bar on standard error, if that is a terminal. It is wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(Format format);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// From 0 to 1.
  void show(double part);

 private:
  bool visible_;
  int percent_ = -1;
};

}  // namespace fray::cli
