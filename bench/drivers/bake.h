// Recast's bake at its demo's settings, for a body whose radius is two cells. Y is up.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "DetourCommon.h"
#include "DetourNavMeshBuilder.h"
#include "DetourNavMeshQuery.h"
#include "Recast.h"

constexpr float kCellHeightMetres = 0.2f, kMaxSlopeDegrees = 45;
constexpr int kHeadroomCells = 10, kClimbCells = 4, kRadiusCells = 2, kMaxPolygonCorners = 6;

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
  rcCreateHeightfield(&context, voxels, width, depth, low, high, cell, kCellHeightMetres);
  rcMarkWalkableTriangles(&context, kMaxSlopeDegrees, corners.data(), 3 * count, indices.data(), count, areas.data());
  rcRasterizeTriangles(&context, corners.data(), areas.data(), count, voxels, kClimbCells);
  rcFilterLowHangingWalkableObstacles(&context, kClimbCells, voxels);
  rcFilterLedgeSpans(&context, kHeadroomCells, kClimbCells, voxels);
  rcFilterWalkableLowHeightSpans(&context, kHeadroomCells, voxels);
  rcCompactHeightfield walkable;
  rcBuildCompactHeightfield(&context, kHeadroomCells, kClimbCells, voxels, walkable);
  rcErodeWalkableArea(&context, kRadiusCells, walkable);
  rcBuildDistanceField(&context, walkable);
  rcBuildRegions(&context, walkable, 0, 8 * 8, 20 * 20);
  rcContourSet contours;
  rcBuildContours(&context, walkable, 1.3f, 40, contours);
  Baked baked;
  rcBuildPolyMesh(&context, contours, kMaxPolygonCorners, *baked.polygons);
  rcBuildPolyMeshDetail(&context, *baked.polygons, walkable, 6 * cell, kCellHeightMetres, *baked.detail);
  return baked;
}

inline dtNavMesh* create_nav_mesh(const Baked& baked, float cell) {
  const rcPolyMesh& polygons = *baked.polygons;
  std::fill_n(polygons.flags, polygons.npolys, 1);
  dtNavMeshCreateParams mesh{};
  mesh.verts = polygons.verts, mesh.vertCount = polygons.nverts;
  mesh.polys = polygons.polys, mesh.polyCount = polygons.npolys, mesh.nvp = polygons.nvp;
  mesh.polyAreas = polygons.areas, mesh.polyFlags = polygons.flags;
  mesh.detailMeshes = baked.detail->meshes;
  mesh.detailVerts = baked.detail->verts, mesh.detailVertsCount = baked.detail->nverts;
  mesh.detailTris = baked.detail->tris, mesh.detailTriCount = baked.detail->ntris;
  mesh.walkableHeight = kHeadroomCells * kCellHeightMetres, mesh.walkableClimb = kClimbCells * kCellHeightMetres;
  mesh.walkableRadius = kRadiusCells * cell, mesh.cs = cell, mesh.ch = kCellHeightMetres, mesh.buildBvTree = true;
  dtVcopy(mesh.bmin, polygons.bmin), dtVcopy(mesh.bmax, polygons.bmax);
  unsigned char* data;
  int size;
  dtCreateNavMeshData(&mesh, &data, &size);
  dtNavMesh* linked = dtAllocNavMesh();
  linked->init(data, size, DT_TILE_FREE_DATA);
  return linked;
}
