#include <vector>

#include <fray/logging/fields.hpp>

namespace fray::logging {
namespace {

thread_local std::vector<Field> thread_fields;

}  // namespace

Fields::Fields(std::initializer_list<Field> fields) : count_(fields.size()) {
  thread_fields.insert(thread_fields.end(), fields);
}

Fields::~Fields() {
  thread_fields.erase(thread_fields.end() - static_cast<std::ptrdiff_t>(count_), thread_fields.end());
}

std::span<const Field> Fields::current() {
  return thread_fields;
}

}  // namespace fray::logging
