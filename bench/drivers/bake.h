// Recast's bake at its demo's settings, for a body whose radius is two cells. Y is up.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "DetourCommon.h"
#include "DetourNavMeshBuilder.h"
#include "DetourNavMeshQuery.h"
#include "Recast.h"

constexpr float kCellHeight = 0.2f, kSlope = 45;
constexpr int kHeadroom = 10, kClimb = 4, kRadius = 2, kMostCorners = 6;

struct Baked {
  rcPolyMesh* polygons = rcAllocPolyMesh();
  rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
};

inline Baked bake(const std::vector<float>& corners, float cell) {
  rcContext context(false);
  const int count = corners.size() / 9;
  float low[3], high[3];
  int width, depth;
  rcCalcBounds(corners.data(), 3 * count, low, high);
  rcCalcGridSize(low, high, cell, &width, &depth);
  std::vector<int> indices(3 * count);
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<unsigned char> areas(count);
  rcHeightfield voxels;
  rcCreateHeightfield(&context, voxels, width, depth, low, high, cell, kCellHeight);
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
  rcBuildPolyMeshDetail(&context, *baked.polygons, walkable, 6 * cell, kCellHeight, *baked.detail);
  return baked;
}

inline dtNavMesh* link(const Baked& baked, float cell) {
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
  mesh.walkableRadius = kRadius * cell, mesh.cs = cell, mesh.ch = kCellHeight, mesh.buildBvTree = true;
  dtVcopy(mesh.bmin, polygons.bmin), dtVcopy(mesh.bmax, polygons.bmax);
  unsigned char* data;
  int size;
  dtCreateNavMeshData(&mesh, &data, &size);
  dtNavMesh* linked = dtAllocNavMesh();
  linked->init(data, size, DT_TILE_FREE_DATA);
  return linked;
}
