#include "output.hpp"

#include <algorithm>
#include <cstdio>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>
#include <unistd.h>

namespace fray::cli {
namespace {

constexpr int kBarWidth = 40;

std::string as_json(std::string_view text) {
  return boost::json::serialize(boost::json::string_view{text});
}

}  // namespace

Record& Record::add(std::string_view key, std::string_view text) {
  fields_.push_back({std::string{key}, as_json(text), std::string{text}});
  return *this;
}

Record& Record::add(std::string_view key, double number) {
  fields_.push_back({std::string{key}, fmt::format("{:.9g}", number), fmt::format("{:.2f}", number)});
  return *this;
}

Record& Record::add(std::string_view key, const Record& record) {
  fields_.push_back({std::string{key}, record.json(), record.line()});
  return *this;
}

Record& Record::add(std::string_view key, const std::vector<double>& numbers) {
  fields_.push_back({std::string{key}, fmt::format("[{:.9g}]", fmt::join(numbers, ",")),
                     fmt::format("{:.2f}", fmt::join(numbers, " "))});
  return *this;
}

Record& Record::add(std::string_view key, const std::vector<Record>& records) {
  std::vector<std::string> objects;
  std::vector<std::string> lines;
  for (const Record& record : records) {
    objects.push_back(record.json());
    lines.push_back(record.line());
  }
  fields_.push_back(
      {std::string{key}, fmt::format("[{}]", fmt::join(objects, ",")), fmt::to_string(fmt::join(lines, "; "))});
  return *this;
}

Record& Record::add_both(std::string_view key, const std::string& value) {
  fields_.push_back({std::string{key}, value, value});
  return *this;
}

void Record::print(Format format) const {
  if (format == Format::json) {
    fmt::print("{}\n", json());
  } else {
    std::size_t width = 0;
    for (const Field& field : fields_) width = std::max(width, field.key.size());
    for (const Field& field : fields_) {
      if (!field.text.empty()) fmt::print("{:{}}  {}\n", field.key, width, field.text);
    }
  }
  std::fflush(stdout);
}

std::string Record::json() const {
  std::string members;
  for (const Field& field : fields_) members += (members.empty() ? "" : ",") + as_json(field.key) + ":" + field.json;
  return "{" + members + "}";
}

std::string Record::line() const {
  std::string text;
  for (const Field& field : fields_) text += (text.empty() ? "" : ", ") + field.key + " " + field.text;
  return text;
}

void add_play(Record& record, const bots::Report& report) {
  Record refusals;
  for (const auto& [refusal, count] : report.refusals) refusals.add(name(refusal), count);

  record.add("bytes_per_bot_s", report.bytes_per_bot_s)
      .add("frames_per_bot_s", report.frames_per_bot_s)
      .add("moves_per_bot_s", report.moves_per_bot_s)
      .add("bytes_per_move", report.bytes_per_move)
      .add("visible_mean", report.visible_mean)
      .add("visible_max", report.visible_max)
      .add("casts", report.casts)
      .add("casts_refused", report.casts_refused)
      .add("refusals", refusals)
      .add("hits", report.hits)
      .add("rides", report.rides)
      .add("travels", report.travels)
      .add("stays", report.stays)
      .add("testimonies", report.testimonies)
      .add("rollbacks", report.rollbacks)
      .add("corrections", report.corrections);
  if (report.actions_fetched + report.actions_failed == 0) return;
  record.add("actions_fetched", report.actions_fetched).add("actions_failed", report.actions_failed);
}

ProgressBar::ProgressBar(Format format) : visible_(format == Format::text && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double part) {
  const int percent = static_cast<int>(std::clamp(part, 0.0, 1.0) * 100);
  if (!visible_ || percent == percent_) return;

  percent_ = percent;
  fmt::print(stderr, "\r[{:{}}] {:3}%", std::string(percent * kBarWidth / 100, '#'), kBarWidth, percent);
}

}  // namespace fray::cli
