// Runs RVO2 on a workload, which is followed by the number of neighbours, their range and the horizon.
#include "RVO.h"
#include "workload.h"

int main() {
  const Workload work;
  std::size_t neighbours;
  float range, horizon;
  if (!(std::cin >> neighbours >> range >> horizon)) return 2;

  RVO::RVOSimulator simulator(work.step, range, neighbours, horizon, horizon, work.radius, work.speed);
  for (const Workload::AgentSpec& spec : work.agents) {
    const RVO::Vector2 start(spec.x, spec.y), goal(spec.goal_x, spec.goal_y);
    simulator.setAgentPrefVelocity(simulator.addAgent(start), RVO::normalize(goal - start) * work.speed);
  }
  work.run([&] { simulator.doStep(); },
           [&](std::size_t agent) {
             const RVO::Vector2& position = simulator.getAgentPosition(agent);
             return std::array{position.x(), position.y()};
           });
}
