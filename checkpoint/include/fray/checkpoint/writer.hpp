// Writes state as bytes. The same state gives the same bytes, in any build of the same source.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include <fray/checkpoint/kinds.hpp>

namespace fray::checkpoint {

class Writer {
 public:
  /// It appends to `out`.
  explicit Writer(std::string& out, const Landmarks& landmarks = {}) : out_(out) {
    for (const Landmark& landmark : landmarks) landmarks_.emplace(landmark.address, landmarks_.size());
  }

  void operator()(const auto&... fields) {
    number(sizeof...(fields));
    (write(fields), ...);
  }

  template <class T>
  void write(const T& value) {
    if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
      number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T>) {
      number(static_cast<std::uint64_t>(value) << 1U ^ (value < 0 ? UINT64_MAX : 0));
    } else if constexpr (std::is_floating_point_v<T>) {
      // Backward, since it is a round number's low bytes that are 0.
      number(__builtin_bswap64(std::bit_cast<std::uint64_t>(static_cast<double>(value))));
    } else if constexpr (kIs<T, std::chrono::duration>) {
      write(value.count());
    } else if constexpr (kIs<T, std::chrono::time_point>) {
      write(value.time_since_epoch());
    } else if constexpr (kIs<T, std::optional> || kIs<T, std::unique_ptr>) {
      write(static_cast<bool>(value));
      if (value) write(*value);
    } else if constexpr (kIs<T, std::variant>) {
      number(value.index());
      std::visit([this](const auto& held) { this->write(held); }, value);
    } else if constexpr (kIs<T, std::shared_ptr>) {
      if constexpr (std::is_polymorphic_v<typename T::element_type>) {
        write(value.get());
      } else if (!place(value.get())) {
        write(*value);
      }
    } else if constexpr (std::is_pointer_v<T>) {
      if (!place(value)) throw std::logic_error("a checkpoint met a pointer to what is no landmark");
    } else if constexpr (Bits<T>) {
      bits(value);
    } else if constexpr (Items<T>) {
      items(value);
    } else {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): one visit_state() serves for writing and for reading.
      visit_fields(const_cast<T&>(value), *this);
    }
  }

 private:
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) out_ += static_cast<char>(value | 0x80U);
    out_ += static_cast<char>(value);
  }

  /// 0 is null, 1 is for what follows by value, and the rest are landmarks. Returns whether that says all.
  bool place(const void* address) {
    const auto found = landmarks_.find(address);
    number(found != landmarks_.end() ? found->second + 2 : static_cast<std::size_t>(address != nullptr));
    return address == nullptr || found != landmarks_.end();
  }

  void bits(const auto& set) {
    number(set.count());
    for (std::size_t bit = 0, left = set.count(); left > 0; ++bit) {
      if (!set[bit]) continue;
      number(bit);
      --left;
    }
  }

  template <class T>
  void items(const T& range) {
    number(std::ranges::size(range));
    if constexpr (std::is_same_v<T, std::string>) {
      out_ += range;
    } else if constexpr (kIs<T, std::unordered_map>) {
      std::vector<const typename T::value_type*> entries;
      entries.reserve(range.size());
      for (const auto& entry : range) entries.push_back(&entry);
      std::ranges::sort(entries, {}, [](const auto* entry) { return entry->first; });
      for (const auto* entry : entries) write(*entry);
    } else {
      for (const std::ranges::range_value_t<T>& item : range) write(item);
    }
  }

  std::string& out_;
  std::unordered_map<const void*, std::size_t> landmarks_;
};

}  // namespace fray::checkpoint
