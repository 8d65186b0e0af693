#include <array>

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <fray/logging/output.hpp>

#include "line.hpp"
#include "writer.hpp"

namespace fray::logging {
namespace {

/// By Level.
constexpr std::array kSpdlogLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};

Level level_of(spdlog::level::level_enum level) {
  if (level >= spdlog::level::err) return Level::error;
  if (level == spdlog::level::warn) return Level::warning;
  return level == spdlog::level::info ? Level::info : Level::debug;
}

struct Style {
  std::string operator()(const Line& line) const {
    if (format == Format::text) return line.text(coloured);

    std::vector<Field> all = fields;
    const std::span<const Field> own = Fields::current();
    all.insert(all.end(), own.begin(), own.end());
    return line.json(all);
  }

  Format format;
  bool coloured;
  std::vector<Field> fields;
};

Writer::Gap gap_in(const Style& style) {
  return [style](std::size_t lines) {
    const Fields fields{{"left_out", lines}};
    const std::string message = fmt::format("{} lines were left out here, as the log was not being read", lines);
    return style({std::chrono::system_clock::now(), Level::warning, message});
  };
}

/// It formats on the caller's thread, where the fields are. The Writer has the only lock.
class LineSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit LineSink(const Output::Settings& settings)
      : style_{settings.format, isatty(settings.descriptor) != 0, settings.fields},
        writer_(settings.descriptor, settings.most_waiting, gap_in(style_)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& entry) override {
    writer_.put(style_({entry.time, level_of(entry.level), {entry.payload.data(), entry.payload.size()}}));
  }
  void flush_() override {}

  Style style_;
  Writer writer_;
};

}  // namespace

struct Output::State {
  std::shared_ptr<spdlog::logger> former = spdlog::default_logger();
};

Output::Output(const Settings& settings) : state_(std::make_unique<State>()) {
  const auto logger = std::make_shared<spdlog::logger>("fray", std::make_shared<LineSink>(settings));
  logger->set_level(kSpdlogLevels[static_cast<std::size_t>(settings.level)]);
  spdlog::set_default_logger(logger);
}

Output::~Output() {
  spdlog::set_default_logger(state_->former);
}

}  // namespace fray::logging
