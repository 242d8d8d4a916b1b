// The workload of a crowd's driver: read from standard input, and run.
#pragma once

#include <array>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <vector>

using Xy = std::array<float, 2>;

// A count, and then that many entries of N points each.
template <std::size_t N>
std::vector<std::array<Xy, N>> read_points() {
  std::size_t count = 0;
  std::cin >> count;
  std::vector<std::array<Xy, N>> entries(count);
  for (auto& entry : entries) {
    for (Xy& point : entry) std::cin >> point[0] >> point[1];
  }
  return entries;
}

struct Workload {
  int seconds, steps_per_second, steps_per_frame;
  float radius, speed, step;
  // Each agent's start and goal.
  std::vector<std::array<Xy, 2>> agents;

  Workload() {
    std::cin >> seconds >> steps_per_second >> steps_per_frame >> radius >> speed;
    step = 1.0f / steps_per_second;
    agents = read_points<2>();
  }

  // Prints on one line what each second took, the first with the orders. Then prints the positions, a line for each
  // frame.
  template <typename Order, typename Step, typename Positions>
  void run(Order give_orders, Step advance, Positions positions) const {
    std::vector<std::vector<Xy>> frames;
    auto start = std::chrono::steady_clock::now();
    give_orders();
    for (int steps = 1; steps <= seconds * steps_per_second; ++steps) {
      advance();
      if (steps % steps_per_second == 0) {
        const auto now = std::chrono::steady_clock::now();
        std::printf("%.9f ", std::chrono::duration<double>(now - start).count());
        start = now;
      }
      if (steps % steps_per_frame == 0) frames.push_back(positions());
    }
    for (const std::vector<Xy>& frame : frames) {
      std::printf("\n");
      for (const Xy& position : frame) std::printf("%.4f %.4f ", position[0], position[1]);
    }
  }
};
