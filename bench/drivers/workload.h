// The workload of a crowd's driver: read from standard input, and run.
#pragma once

#include <array>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <vector>

struct Workload {
  struct Trip {
    float x, y, goal_x, goal_y;
  };
  std::vector<Trip> trips;
  int warm_up, timed, frames, steps_per_frame;
  float radius, speed, step;

  Workload() {
    std::size_t count = 0;
    std::cin >> count >> warm_up >> timed >> frames >> steps_per_frame >> radius >> speed >> step;
    trips.resize(count);
    for (Trip& trip : trips) std::cin >> trip.x >> trip.y >> trip.goal_x >> trip.goal_y;
  }

  // Prints the seconds of the timed steps, and then everyone's position in each frame.
  template <typename Step, typename Position>
  void run(Step advance, Position position_of) const {
    for (int k = 0; k < warm_up; ++k) advance();
    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < timed; ++k) advance();
    std::printf("%.9f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    for (int frame = 0; frame < frames; ++frame) {
      for (int k = 0; k < steps_per_frame; ++k) advance();
      for (std::size_t agent = 0; agent < trips.size(); ++agent) {
        const std::array<float, 2> position = position_of(agent);
        std::printf("%.4f %.4f\n", position[0], position[1]);
      }
    }
  }
};
