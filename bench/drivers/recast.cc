// Bakes a level with Recast at the demo's settings, and finds ways on it with Detour. Y is up.
//
// Input: the numbers of rounds, triangles and pairs, and then the triangles' corners.
// Output: the seconds of the quickest bake, and for each random pair its ends and the length of the
// way between them, or -1.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include "DetourCommon.h"
#include "DetourNavMeshBuilder.h"
#include "DetourNavMeshQuery.h"
#include "Recast.h"

namespace {

constexpr float kCell = 0.3f, kCellHeight = 0.2f, kSlope = 45;
constexpr int kHeadroom = 10, kClimb = 4, kRadius = 2, kMostCorners = 6, kLongestWay = 4096;

struct Baked {
  rcPolyMesh* polygons = rcAllocPolyMesh();
  rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
};

Baked bake(const std::vector<float>& corners) {
  rcContext context(false);
  const int count = corners.size() / 9;
  float low[3], high[3];
  int width, depth;
  rcCalcBounds(corners.data(), 3 * count, low, high);
  rcCalcGridSize(low, high, kCell, &width, &depth);
  std::vector<int> indices(3 * count);
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<unsigned char> areas(count);
  rcHeightfield voxels;
  rcCreateHeightfield(&context, voxels, width, depth, low, high, kCell, kCellHeight);
  rcMarkWalkableTriangles(&context, kSlope, corners.data(), 3 * count, indices.data(), count, areas.data());
  rcRasterizeTriangles(&context, corners.data(), areas.data(), count, voxels, kClimb);
  rcFilterLowHangingWalkableObstacles(&context, kClimb, voxels);
  rcFilterLedgeSpans(&context, kHeadroom, kClimb, voxels);
  rcFilterWalkableLowHeightSpans(&context, kHeadroom, voxels);
  rcCompactHeightfield walkable;
  rcBuildCompactHeightfield(&context, kHeadroom, kClimb, voxels, walkable);
  rcErodeWalkableArea(&context, kRadius, walkable);
  rcBuildDistanceField(&context, walkable);
  rcBuildRegions(&context, walkable, 0, 8 * 8, 20 * 20);
  rcContourSet contours;
  rcBuildContours(&context, walkable, 1.3f, 40, contours);
  Baked baked;
  rcBuildPolyMesh(&context, contours, kMostCorners, *baked.polygons);
  rcBuildPolyMeshDetail(&context, *baked.polygons, walkable, 6 * kCell, kCellHeight, *baked.detail);
  return baked;
}

dtNavMesh* link(const Baked& baked) {
  const rcPolyMesh& polygons = *baked.polygons;
  std::fill_n(polygons.flags, polygons.npolys, 1);
  dtNavMeshCreateParams mesh{};
  mesh.verts = polygons.verts, mesh.vertCount = polygons.nverts;
  mesh.polys = polygons.polys, mesh.polyCount = polygons.npolys, mesh.nvp = polygons.nvp;
  mesh.polyAreas = polygons.areas, mesh.polyFlags = polygons.flags;
  mesh.detailMeshes = baked.detail->meshes;
  mesh.detailVerts = baked.detail->verts, mesh.detailVertsCount = baked.detail->nverts;
  mesh.detailTris = baked.detail->tris, mesh.detailTriCount = baked.detail->ntris;
  mesh.walkableHeight = kHeadroom * kCellHeight, mesh.walkableClimb = kClimb * kCellHeight;
  mesh.walkableRadius = kRadius * kCell, mesh.cs = kCell, mesh.ch = kCellHeight, mesh.buildBvTree = true;
  dtVcopy(mesh.bmin, polygons.bmin), dtVcopy(mesh.bmax, polygons.bmax);
  unsigned char* data;
  int size;
  dtCreateNavMeshData(&mesh, &data, &size);
  dtNavMesh* linked = dtAllocNavMesh();
  linked->init(data, size, DT_TILE_FREE_DATA);
  return linked;
}

float random_share() {
  static std::mt19937 generator(1);
  return (generator() >> 8) / float(1 << 24);
}

void print_random_way(const dtNavMeshQuery& query) {
  const dtQueryFilter filter;
  dtPolyRef ends[2], corridor[kLongestWay];
  float from[3], to[3], turns[3 * kLongestWay], length = 0;
  int polygons = 0, count = 0;
  query.findRandomPoint(&filter, random_share, &ends[0], from);
  query.findRandomPoint(&filter, random_share, &ends[1], to);
  query.findPath(ends[0], ends[1], from, to, &filter, corridor, &polygons, kLongestWay);
  query.findStraightPath(from, to, corridor, polygons, turns, nullptr, nullptr, &count, kLongestWay);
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
    const dtNavMesh* mesh = link(bake(corners));
    quickest = std::min(quickest, std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    query.init(mesh, 65535);
  }
  std::printf("%f\n", quickest);
  for (int pair = 0; pair < pairs; ++pair) print_random_way(query);
}
