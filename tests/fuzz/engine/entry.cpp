// What libFuzzer calls, in a program with one Target. With `--seeds FOLDER` it only writes its starting inputs there.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "mutator.hpp"
#include "target.hpp"

namespace fray::fuzz {
namespace {

const Target& the_target() {
  return *Target::all().front();
}

const Subject& subject_of(std::uint8_t selector) {
  return the_target().subjects[selector % the_target().subjects.size()];
}

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  char selector = 0;
  for (const Subject& subject : the_target().subjects) {
    Inputs inputs = the_target().seeds(subject);
    for (const auto& file : the_target().findings(subject)) inputs.push_back(contents(file));

    for (std::size_t each = 0; each < inputs.size(); ++each) {
      std::ofstream{folder / (subject.name + std::to_string(each)), std::ios::binary} << selector << inputs[each];
    }
    ++selector;
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  if (*count != 3 || std::string_view{(*arguments)[1]} != "--seeds") return 0;

  write_seeds((*arguments)[2]);
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;

  try {
    subject_of(data[0]).feed({reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const Broken& broken) {
    std::cerr << subject_of(data[0]).name << ": it is not so that " << broken.promise << '\n';
    std::abort();
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  if (size == 0) return 0;

  char* body = reinterpret_cast<char*>(data) + 1;
  return 1 + Mutator{seed}.mutate({body, size - 1}, subject_of(data[0]).form).copy(body, max_size - 1);
}

}  // namespace fray::fuzz
