// Uses fray::aoi and nothing else. What it prints has been through a checkpoint.
#include <iostream>

#include <fray/aoi/interest.hpp>

int main() {
  fray::aoi::Interest interest{{}, {0, 0}, {500, 500}};
  interest.add(0, {.at = {10, 10}});
  interest.add(1, {.at = {15, 10}});
  interest.add(2, {.at = {400, 400}});
  interest.observe(0);
  interest.update({});

  fray::aoi::Interest resumed{{}, {0, 0}, {500, 500}};
  resumed.resume(interest.checkpoint());
  std::cout << std::boolalpha << "near " << resumed.sees(0, 1) << ", far " << resumed.sees(0, 2) << '\n';
}
