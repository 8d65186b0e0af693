// Reads what a Writer wrote. It throws std::invalid_argument at bytes of another shape, but cannot tell whether the
// numbers in them make sense together: a checkpoint must be checked for damage before it is read.
#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fray/checkpoint/kinds.hpp>

namespace fray::checkpoint {

class Reader {
 public:
  /// It takes what it reads off the front of `bytes`.
  explicit Reader(std::string_view& bytes, Landmarks landmarks = {})
      : bytes_(bytes), landmarks_(std::move(landmarks)) {}

  void operator()(auto&... fields) {
    [[maybe_unused]] std::uint64_t left = below(sizeof...(fields) + 1);
    require(++depth_ <= kMaxDepth);
    ((left > 0 ? (--left, read(fields)) : void()), ...);
    --depth_;
  }

  template <class T>
  void read(T& value) {
    if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_integral_v<T>) {
      const std::uint64_t folded = number();
      value = static_cast<T>(folded >> 1U ^ (0 - (folded & 1U)));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(std::bit_cast<double>(__builtin_bswap64(number())));
    } else if constexpr (kIs<T, std::chrono::duration>) {
      value = T{take<typename T::rep>()};
    } else if constexpr (kIs<T, std::chrono::time_point>) {
      value = T{take<typename T::duration>()};
    } else if constexpr (kIs<T, std::optional>) {
      value.reset();
      if (take<bool>()) value = take<typename T::value_type>();
    } else if constexpr (kIs<T, std::unique_ptr>) {
      value = take<bool>() ? std::make_unique<typename T::element_type>(take<typename T::element_type>()) : nullptr;
    } else if constexpr (kIs<T, std::variant>) {
      alternative(value, below(std::variant_size_v<T>), std::make_index_sequence<std::variant_size_v<T>>{});
    } else if constexpr (kIs<T, std::shared_ptr>) {
      shared(value);
    } else if constexpr (std::is_pointer_v<T>) {
      value = landmark<std::remove_cv_t<std::remove_pointer_t<T>>>(number());
    } else if constexpr (Bits<T>) {
      value.reset();
      for (std::uint64_t left = count(); left > 0; --left) value.set(below(value.size()));
    } else if constexpr (Items<T>) {
      items(value);
    } else {
      visit_fields(value, *this);
    }
  }

  template <class T>
  T take() {
    T value{};
    read(value);
    return value;
  }

 private:
  static constexpr int kMaxDepth = 200;

  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("its state is not in a form that this build knows");
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!bytes_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }

  std::uint64_t below(std::uint64_t limit) {
    const std::uint64_t value = number();
    require(value < limit);
    return value;
  }

  /// Every item takes at least a byte.
  std::uint64_t count() { return below(bytes_.size()); }

  template <class Variant, std::size_t... Index>
  void alternative(Variant& value, std::uint64_t index, std::index_sequence<Index...> /*all*/) {
    ((index == Index ? read(value.template emplace<Index>()) : void()), ...);
  }

  template <class T>
  const T* landmark(std::uint64_t place) const {
    if (place == 0) return nullptr;

    require(place - 2 < landmarks_.size() && *landmarks_[place - 2].type == typeid(T));
    return static_cast<const T*>(landmarks_[place - 2].address);
  }

  template <class T>
  void shared(std::shared_ptr<T>& value) {
    using Plain = std::remove_const_t<T>;
    const std::uint64_t place = number();

    value = place == 1 ? std::make_shared<Plain>(take<Plain>()) : nullptr;
    if constexpr (std::is_const_v<T>) {
      if (place != 1) value = {std::shared_ptr<T>{}, landmark<Plain>(place)};
    }
  }

  template <class T>
  void items(T& range) {
    const std::uint64_t size = count();
    range.clear();
    if constexpr (std::is_same_v<T, std::string>) {
      require(size <= bytes_.size());
      range = bytes_.substr(0, size);
      bytes_.remove_prefix(size);
    } else if constexpr (Mapping<T>) {
      using Entry = std::pair<typename T::key_type, typename T::mapped_type>;
      for (std::uint64_t item = 0; item < size; ++item) range.insert(range.end(), take<Entry>());
    } else if constexpr (Set<T>) {
      for (std::uint64_t item = 0; item < size; ++item) range.insert(range.end(), take<typename T::value_type>());
    } else {
      for (std::uint64_t item = 0; item < size; ++item) range.push_back(take<typename T::value_type>());
    }
  }

  std::string_view& bytes_;
  Landmarks landmarks_;
  int depth_ = 0;
};

}  // namespace fray::checkpoint
