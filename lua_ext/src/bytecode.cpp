// The layout is that of Lua's ldump.c and lopcodes.h, which is the same throughout 5.4.
#include "bytecode.hpp"

#include <cstdint>
#include <cstring>
#include <string_view>

static_assert(LUA_VERSION_NUM == 504);

namespace fray::lua {
namespace {

/// The signature, the version, the format, test data, three sizes, two test numbers and the count of upvalues.
constexpr std::size_t kDumpHeader = 4 + 1 + 1 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1;

constexpr std::uint32_t kSetUpvalue = 10;

/// In place of a step from the line before: the line is the next of those given whole.
constexpr std::int8_t kWholeLine = -0x80;

class Dump {
 public:
  explicit Dump(std::string_view bytes) : rest_(bytes.substr(kDumpHeader)) {}

  struct Function {
    /// Three bytes each: whether it is a local of the enclosing function, its place there, and its kind.
    std::string_view upvalues;
    std::vector<OuterWrite> writes;
  };

  Function function() {
    skip_string();
    const auto first_line = static_cast<int>(count());
    count();
    take(3);
    const std::string_view code = take(count() * sizeof(std::uint32_t));
    skip_constants();

    Function own{.upvalues = take(count() * 3)};
    for (std::size_t left = count(); left > 0; --left) inherit(function(), own.writes);

    for (std::size_t at = 0; const int line : lines(first_line)) {
      std::uint32_t instruction = 0;
      std::memcpy(&instruction, &code.at(sizeof instruction * at++), sizeof instruction);
      if ((instruction & 0x7FU) == kSetUpvalue) own.writes.push_back({(instruction >> 16U) & 0xFFU, line});
    }
    skip_names();
    return own;
  }

 private:
  static void inherit(const Function& inner, std::vector<OuterWrite>& writes) {
    for (const auto [upvalue, line] : inner.writes) {
      const std::string_view origin = inner.upvalues.substr(std::size_t{upvalue} * 3);
      if (origin.at(0) == 0) writes.push_back({static_cast<unsigned char>(origin.at(1)), line});
    }
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_ = rest_.substr(size);
    return taken;
  }

  unsigned byte() { return static_cast<unsigned char>(take(1).at(0)); }

  /// Seven bits a byte, highest first. The top bit marks the last.
  std::size_t count() {
    for (std::size_t sum = 0;;) {
      const unsigned part = byte();
      sum = (sum << 7U) | (part & 0x7FU);
      if (part >= 0x80) return sum;
    }
  }

  void skip_string() {
    if (const std::size_t size = count(); size > 0) take(size - 1);
  }

  void skip_constants() {
    for (std::size_t left = count(); left > 0; --left) {
      const unsigned tag = byte();
      if ((tag & 0xFU) == LUA_TSTRING) skip_string();
      if ((tag & 0xFU) == LUA_TNUMBER) take(tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
    }
  }

  /// By instruction.
  std::vector<int> lines(int line) {
    const std::string_view steps = take(count());
    count();

    std::vector<int> all;
    for (const char step : steps) {
      if (static_cast<std::int8_t>(step) == kWholeLine) {
        count();
        line = static_cast<int>(count());
      } else {
        line += static_cast<std::int8_t>(step);
      }
      all.push_back(line);
    }
    return all;
  }

  void skip_names() {
    for (std::size_t locals = count(); locals > 0; --locals) {
      skip_string();
      count();
      count();
    }
    for (std::size_t upvalues = count(); upvalues > 0; --upvalues) skip_string();
  }

  std::string_view rest_;
};

}  // namespace

std::vector<OuterWrite> outer_writes(lua_State* lua) {
  const lua_Writer append = [](lua_State* /*lua*/, const void* part, std::size_t size, void* whole) {
    static_cast<std::string*>(whole)->append(static_cast<const char*>(part), size);
    return 0;
  };

  std::string bytes;
  lua_dump(lua, append, &bytes, 0);
  return Dump{bytes}.function().writes;
}

}  // namespace fray::lua
