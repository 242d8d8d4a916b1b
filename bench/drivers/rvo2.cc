// Times RVO2 on a workload from standard input, and prints the seconds and the final positions.
#include <chrono>
#include <cstddef>
#include <iostream>

#include "RVO.h"

int main() {
  std::size_t count, neighbours, warm_up, timed;
  float radius, speed, range, horizon, step;
  std::cin >> count >> neighbours >> warm_up >> timed >> radius >> speed >> range >> horizon >> step;

  RVO::RVOSimulator simulator(step, range, neighbours, horizon, horizon, radius, speed);
  for (std::size_t agent = 0; agent < count; ++agent) {
    float x, y, vx, vy;
    std::cin >> x >> y >> vx >> vy;
    simulator.addAgent(RVO::Vector2(x, y));
    simulator.setAgentPrefVelocity(agent, RVO::Vector2(vx, vy));
  }
  if (!std::cin) return 2;

  for (std::size_t k = 0; k < warm_up; ++k) simulator.doStep();
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t k = 0; k < timed; ++k) simulator.doStep();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  std::cout << taken.count() << '\n';
  for (std::size_t agent = 0; agent < count; ++agent) {
    const RVO::Vector2 &position = simulator.getAgentPosition(agent);
    std::cout << position.x() << ' ' << position.y() << '\n';
  }
}
