// The workload of a crowd's driver: read from standard input, and run.
#pragma once

#include <array>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <vector>

struct Workload {
  struct AgentSpec {
    float x, y, goal_x, goal_y;
  };
  std::vector<AgentSpec> agents;
  int warm_up, timed, frames, steps_per_frame;
  float radius, speed, step;

  Workload() {
    std::size_t count = 0;
    std::cin >> count >> warm_up >> timed >> frames >> steps_per_frame >> radius >> speed >> step;
    agents.resize(count);
    for (AgentSpec& spec : agents) std::cin >> spec.x >> spec.y >> spec.goal_x >> spec.goal_y;
  }

  // Prints the seconds of the timed steps, and then every agent's position in each frame.
  template <typename Step, typename Position>
  void run(Step advance, Position position_of) const {
    for (int k = 0; k < warm_up; ++k) advance();
    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < timed; ++k) advance();
    std::printf("%.9f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    for (int frame = 0; frame < frames; ++frame) {
      for (int k = 0; k < steps_per_frame; ++k) advance();
      for (std::size_t agent = 0; agent < agents.size(); ++agent) {
        const std::array<float, 2> position = position_of(agent);
        std::printf("%.4f %.4f\n", position[0], position[1]);
      }
    }
  }
};
