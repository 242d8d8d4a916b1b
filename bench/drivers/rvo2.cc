// Runs RVO2 on a workload, which is followed by the number of neighbours, their range and the horizon; the walls' boxes;
// each door with its exit; the distance at which agents leave; and a stream's rate and starts.
#include <algorithm>

#include "RVO.h"
#include "workload.h"

namespace {

RVO::Vector2 vector_of(Xy point) { return {point[0], point[1]}; }

struct Walker {
  RVO::Vector2 door, goal;
  bool has_left = false;
};

}  // namespace

int main() {
  const Workload work;
  std::size_t neighbours;
  float range, horizon, leave, rate;
  std::cin >> neighbours >> range >> horizon;
  const auto boxes = read_points<2>(), doors = read_points<2>();
  std::cin >> leave >> rate;
  const auto stream = read_points<1>();
  if (!std::cin) return 2;

  RVO::RVOSimulator simulator(work.step, range, neighbours, horizon, horizon, work.radius, work.speed);
  for (const auto& [min, max] : boxes) {
    simulator.addObstacle({vector_of(min), {max[0], min[1]}, vector_of(max), {min[0], max[1]}});
  }
  simulator.processObstacles();
  for (const auto& [start, goal] : work.agents) simulator.addAgent(vector_of(start));

  // RVO2 finds no paths, so an agent walks to its nearest door and from there to that door's exit.
  const auto walker_from = [&](RVO::Vector2 start, RVO::Vector2 goal) {
    const auto is_nearer = [&](const auto& a, const auto& b) {
      return RVO::absSq(vector_of(a[0]) - start) < RVO::absSq(vector_of(b[0]) - start);
    };
    const auto door = std::min_element(doors.begin(), doors.end(), is_nearer);
    return door == doors.end() ? Walker{goal, goal} : Walker{vector_of((*door)[0]), vector_of((*door)[1])};
  };
  // RVO2 cannot remove an agent. One that has left is parked far off, without neighbours, until the stream needs it.
  std::vector<Walker> walkers;
  std::vector<std::size_t> parked;
  const auto park = [&](std::size_t agent) {
    simulator.setAgentPosition(agent, {-1000.0f - agent % 100, -1000.0f - agent / 100});
    simulator.setAgentMaxNeighbors(agent, 0);
    simulator.setAgentPrefVelocity(agent, {});
    walkers[agent].has_left = true;
    parked.push_back(agent);
  };
  const auto enter = [&](RVO::Vector2 start) {
    if (parked.empty()) {
      parked.push_back(simulator.addAgent(start));
      walkers.emplace_back();
    }
    simulator.setAgentPosition(parked.back(), start);
    simulator.setAgentMaxNeighbors(parked.back(), neighbours);
    walkers[parked.back()] = walker_from(start, start);
    parked.pop_back();
  };

  std::size_t entered = 0;
  const auto give_orders = [&] {
    for (const auto& [start, goal] : work.agents) walkers.push_back(walker_from(vector_of(start), vector_of(goal)));
  };
  const auto advance = [&] {
    while (entered < stream.size() && entered <= rate * simulator.getGlobalTime()) enter(vector_of(stream[entered++][0]));
    for (std::size_t agent = 0; agent < walkers.size(); ++agent) {
      const auto [door, goal, has_left] = walkers[agent];
      if (has_left) continue;
      const RVO::Vector2 position = simulator.getAgentPosition(agent);
      const bool is_through = (position - door) * (goal - door) >= -work.radius * RVO::abs(goal - door);
      const RVO::Vector2 ahead = (is_through ? goal : door) - position;
      const float distance = RVO::abs(ahead);
      simulator.setAgentPrefVelocity(agent, ahead * (work.speed / std::max(distance, is_through ? 1.0f : 1e-3f)));
      if (is_through && distance < leave) park(agent);
    }
    simulator.doStep();
  };
  work.run(give_orders, advance, [&] {
    std::vector<Xy> positions;
    for (std::size_t agent = 0; agent < walkers.size(); ++agent) {
      const RVO::Vector2& position = simulator.getAgentPosition(agent);
      if (!walkers[agent].has_left) positions.push_back({position.x(), position.y()});
    }
    return positions;
  });
}
