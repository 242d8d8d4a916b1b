// Runs DetourCrowd on a workload, which is followed by the quality of avoidance (0 or 1), the number
// of a map's free tiles, and their centres. Settings are those of Recast's demo.
#include "DetourCrowd.h"
#include "bake.h"
#include "workload.h"

namespace {

constexpr float kCellMetres = 0.15f;
// The most polygons that a crowd's corridor holds.
constexpr int kMaxCorridorPolygons = 255;

std::vector<float> read_tiles() {
  std::size_t count = 0;
  std::cin >> count;
  std::vector<float> corners;
  for (float x, z; count > 0 && std::cin >> x >> z; --count) {
    const float west = x - 0.5f, east = x + 0.5f, near = z - 0.5f, far = z + 0.5f;
    corners.insert(corners.end(), {west, 0, near, west, 0, far, east, 0, far, west, 0, near, east, 0, far, east, 0, near});
  }
  return corners;
}

// The crowd's own queue would take minutes to plan 10,000 paths, so each agent starts with its corridor.
void set_target(dtCrowd& crowd, const dtNavMeshQuery& query, int index, const float* goal) {
  dtCrowdAgent& agent = *crowd.getEditableAgent(index);
  dtPolyRef corridor[kMaxCorridorPolygons];
  int length = 0;
  float end[3];
  query.findNearestPoly(goal, crowd.getQueryHalfExtents(), crowd.getFilter(0), &agent.targetRef, agent.targetPos);
  query.findPath(agent.corridor.getFirstPoly(), agent.targetRef, agent.npos, agent.targetPos, crowd.getFilter(0),
                 corridor, &length, kMaxCorridorPolygons);
  if (length == 0) return;
  query.closestPointOnPoly(corridor[length - 1], agent.targetPos, end, nullptr);
  agent.corridor.setCorridor(end, corridor, length);
  agent.targetState = DT_CROWDAGENT_TARGET_VALID;
}

}  // namespace

int main() {
  const Workload work;
  bool is_high_quality;
  std::cin >> is_high_quality;
  const std::vector<float> corners = read_tiles();
  if (!std::cin) return 2;
  dtNavMesh* mesh = create_nav_mesh(bake(corners, kCellMetres), kCellMetres);
  dtNavMeshQuery query;
  query.init(mesh, 65535);

  dtCrowd crowd;
  crowd.init(work.agents.size(), work.radius, mesh);
  dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
  avoidance.velBias = 0.5f;
  avoidance.adaptiveDivs = is_high_quality ? 7 : 5;
  avoidance.adaptiveRings = is_high_quality ? 3 : 2;
  avoidance.adaptiveDepth = is_high_quality ? 3 : 1;
  crowd.setObstacleAvoidanceParams(0, &avoidance);

  dtCrowdAgentParams body{};
  body.radius = work.radius, body.height = 1.8f;
  body.maxSpeed = work.speed, body.maxAcceleration = 8;
  body.collisionQueryRange = 12 * work.radius, body.pathOptimizationRange = 30 * work.radius;
  body.updateFlags =
      DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
  for (const auto& [start, goal] : work.agents) crowd.addAgent(std::array{start[0], 0.0f, start[1]}.data(), &body);
  const auto give_orders = [&] {
    int agent = 0;
    for (const auto& [start, goal] : work.agents) {
      set_target(crowd, query, agent++, std::array{goal[0], 0.0f, goal[1]}.data());
    }
  };
  const auto positions = [&] {
    std::vector<Xy> all;
    for (std::size_t agent = 0; agent < work.agents.size(); ++agent) {
      all.push_back({crowd.getAgent(agent)->npos[0], crowd.getAgent(agent)->npos[2]});
    }
    return all;
  };
  work.run(give_orders, [&] { crowd.update(work.step, nullptr); }, positions);
}
