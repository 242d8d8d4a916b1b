// Bakes a level with Recast at the demo's settings, and finds paths on it with Detour. Y is up.
//
// Input: the numbers of rounds, triangles and pairs, and then the triangles' corners.
// Output: the seconds of the quickest bake, and for each random pair its ends and the length of the
// path between them, or -1.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "bake.h"

namespace {

constexpr float kCellMetres = 0.3f;
constexpr int kMaxPathPolygons = 4096;

float random_fraction() {
  static std::mt19937 generator(1);
  return (generator() >> 8) / float(1 << 24);
}

void print_random_path(const dtNavMeshQuery& query) {
  const dtQueryFilter filter;
  dtPolyRef ends[2], corridor[kMaxPathPolygons];
  float from[3], to[3], turns[3 * kMaxPathPolygons], length = 0;
  int polygons = 0, count = 0;
  query.findRandomPoint(&filter, random_fraction, &ends[0], from);
  query.findRandomPoint(&filter, random_fraction, &ends[1], to);
  query.findPath(ends[0], ends[1], from, to, &filter, corridor, &polygons, kMaxPathPolygons);
  query.findStraightPath(from, to, corridor, polygons, turns, nullptr, nullptr, &count, kMaxPathPolygons);
  for (int turn = 1; turn < count; ++turn) length += dtVdist(&turns[3 * turn - 3], &turns[3 * turn]);
  const bool arrives = polygons > 0 && corridor[polygons - 1] == ends[1];
  std::printf("%f %f %f %f %f %f %f\n", from[0], from[1], from[2], to[0], to[1], to[2], arrives ? length : -1);
}

}  // namespace

int main() {
  int rounds, triangles, pairs;
  if (std::scanf("%d %d %d", &rounds, &triangles, &pairs) != 3) return 1;
  std::vector<float> corners(9 * triangles);
  for (float& length : corners) {
    if (std::scanf("%f", &length) != 1) return 1;
  }
  double quickest = INFINITY;
  dtNavMeshQuery query;
  for (int round = 0; round < rounds; ++round) {
    const auto started = std::chrono::steady_clock::now();
    const dtNavMesh* mesh = create_nav_mesh(bake(corners, kCellMetres), kCellMetres);
    quickest = std::min(quickest, std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    query.init(mesh, 65535);
  }
  std::printf("%f\n", quickest);
  for (int pair = 0; pair < pairs; ++pair) print_random_path(query);
}
