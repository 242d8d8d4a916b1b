//! From triangles to one tile's walkable polygons, in Recast's six stages: voxels, walkable surface,
//! regions, simplified contours, polygons and detail mesh.

use muster_geom::{Bounds, DVec2, DVec3, Invalid, dvec2, plane};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh, RegionVertexId,
};

use super::baked_tile::Patch;
use super::tiling::{MAX_WHOLE_COLUMNS, Tiling};
use super::{Level, Triangle, bounding_box, holes, normal_of};
use crate::build::snap;

type Fault = Box<dyn std::error::Error>;

const MAX_VERTICAL_VOXELS: f64 = 32_000.0;
/// The most columns that the triangles pass through, summed over the triangles. In a vast level, the
/// limit grows with the area.
const MAX_RASTERISED_VOXELS: f64 = 200e6;
/// A vast level is visited in squares of some metres, which would hold too many narrower tiles.
const MIN_VAST_TILE_METRES: f64 = 2.0;
/// `rerecast` counts the floors of a column in a byte.
const MAX_STOREYS: usize = 255;
/// Each round cuts one hole of each region open.
const MAX_HOLE_CUT_ROUNDS: usize = 16;
/// Triangles are shifted by this share of a voxel. Else rounding would decide, in each tile anew, to
/// which side a wall or a floor at round coordinates falls.
const NUDGE_VOXELS: f64 = 1.0 / 64.0;
// The constants below are those of Recast's demo.
const MIN_REGION_CELLS: u16 = 8 * 8;
const MIN_UNMERGED_REGION_CELLS: u16 = 20 * 20;
const MAX_EDGE_CELLS: u16 = 40;
const MAX_EDGE_ERROR_CELLS: f32 = 1.3;
pub(super) const MAX_PATCH_CORNERS: u16 = 6;
const DETAIL_SPACING_CELLS: f32 = 6.0;

/// The voxels of one bake, in the coordinates of `rerecast`, which has y up. It works in 32 bits, so
/// its origin is put at a corner of the voxels.
struct RecastFrame {
    origin: DVec3,
    size: [f32; 3],
}

impl RecastFrame {
    /// Covers the part of the tile that the triangles reach, and a border round that.
    fn over(triangles: &[Triangle], tile: Bounds, tiling: &Tiling) -> Result<Option<Self>, Fault> {
        let ([low, high], voxel) = (bounding_box(triangles), tiling.voxel);
        let reached = Bounds { min: low.truncate(), max: high.truncate() }.intersection(tile);
        let [first, end] = [
            ((reached.min - tile.min) / voxel.x + 1e-6).floor(),
            ((reached.max - tile.min) / voxel.x - 1e-6).ceil(),
        ];
        if first.cmpge(end).any() {
            return Ok(None);
        }
        let (bottom, top) = ((low.z / voxel.y).floor() - 2.0, (high.z / voxel.y).ceil() + 1.0);
        if top - bottom > MAX_VERTICAL_VOXELS {
            return Err(format!("it is more than {MAX_VERTICAL_VOXELS} voxels high").into());
        }
        let border = f64::from(tiling.border);
        let north_west = tile.min + dvec2(first.x - border, end.y + border) * voxel.x;
        let across = (end - first + 2.0 * border) * voxel.x;
        Ok(Some(Self {
            origin: north_west.extend(bottom * voxel.y),
            size: [across.x, (top - bottom) * voxel.y, across.y].map(|length| length as f32),
        }))
    }

    fn to_recast(&self, point: DVec3) -> [f32; 3] {
        let offset = point - self.origin;
        [offset.x, offset.z, -offset.y].map(|length| length as f32)
    }

    fn to_world(&self, [x, up, z]: [f64; 3]) -> DVec3 {
        self.origin + DVec3::new(x, -z, up)
    }
}

/// Refuses a level whose bake would take too long.
pub(super) fn check_size(level: &Level, tiling: &Tiling) -> Result<(), Invalid> {
    let (grid, width) = (level.grid(), tiling.voxel.x);
    let voxels_of = |triangle: &Triangle| {
        let [low, high] = bounding_box([triangle]);
        let outline = (high - low).truncate().element_sum() / width;
        1.0 + outline + normal_of(triangle).z.abs() / (2.0 * width * width)
    };
    let extent = grid.bounds().size().max(DVec2::ZERO);
    let columns = extent.element_product() / (width * width);
    let most = MAX_RASTERISED_VOXELS * (columns / MAX_WHOLE_COLUMNS).max(1.0);
    let size = if tiling.is_vast(grid.bounds()) && tiling.width < MIN_VAST_TILE_METRES {
        format!("{:.0} × {:.0} m", extent.x, extent.y)
    } else if grid.triangles().map(voxels_of).sum::<f64>() > most {
        format!("more than {:.0} million voxels", most / 1e6)
    } else {
        return Ok(());
    };
    let cause = format!("a level of {size} is too large to bake in voxels of {width:.2} m");
    let remedy = "if it is in centimetres give it a `scale` of 0.01; else cut it down";
    Err(Invalid::new("level", cause, remedy))
}

/// `triangles` are those within the tile's reach.
pub(super) fn patches(
    triangles: &[Triangle],
    tile: Bounds,
    tiling: &Tiling,
) -> Result<Vec<Patch>, Fault> {
    let Some(frame) = RecastFrame::over(triangles, tile, tiling)? else { return Ok(Vec::new()) };
    let mut walkable = walkable_voxels(triangles, tiling, &frame)?;
    let polygons = polygons_of(&mut walkable, tiling.border)?;
    let [cell_size, cell_height] = tiling.voxel.as_vec2().to_array();
    let detail =
        DetailNavmesh::new(&polygons, &walkable, DETAIL_SPACING_CELLS * cell_size, cell_height)?;
    Ok((0..polygons.polygon_count())
        .map(|index| patch(index, &polygons, &detail, &frame, tiling.voxel))
        .collect())
}

fn walkable_voxels(
    triangles: &[Triangle],
    &Tiling { params, voxel, .. }: &Tiling,
    frame: &RecastFrame,
) -> Result<CompactHeightfield, Fault> {
    let (cell_size, cell_height) = (voxel.x as f32, voxel.y as f32);
    let headroom = (params.height / voxel.y - 1e-6).ceil() as u16;
    let on_a_slope = (2.0 * params.voxel().x * params.gradient() / voxel.y - 1e-6).ceil();
    let climb =
        (params.climb / voxel.y + 1e-6).floor().max(on_a_slope).min(MAX_VERTICAL_VOXELS) as u16;
    let aabb = Aabb3d { min: [0.0; 3].into(), max: frame.size.into() };

    let mut voxels = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
    let min_normal_z = plane::direction(params.slope.to_radians()).x - 1e-6;
    let nudge = DVec3::new(voxel.x, voxel.x, -voxel.y) * NUDGE_VOXELS;
    for triangle in triangles {
        let normal = normal_of(triangle);
        let area = if normal.z > min_normal_z * normal.length() {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        };
        let corners = triangle.map(|corner| frame.to_recast(corner + nudge).into());
        voxels.rasterize_triangle(corners, area, climb)?;
    }

    voxels.filter_low_hanging_walkable_obstacles(climb);
    voxels.filter_ledge_spans(headroom, climb);
    voxels.filter_walkable_low_height_spans(headroom);
    let storeys = |&lowest: &Option<_>| {
        let spans = std::iter::successors(lowest, |&key| voxels.span(key).next);
        spans.filter(|&key| voxels.span(key).area.is_walkable()).count()
    };
    if voxels.spans.iter().any(|column| storeys(column) > MAX_STOREYS) {
        return Err(format!("it has more than {MAX_STOREYS} storeys").into());
    }
    let mut walkable = voxels.into_compact(headroom, climb)?;
    walkable.erode_walkable_area((params.radius / voxel.x - 1e-6).ceil() as u16);
    Ok(walkable)
}

fn polygons_of(walkable: &mut CompactHeightfield, border: u16) -> Result<PolygonNavmesh, Fault> {
    walkable.build_distance_field();
    walkable.build_regions(border, MIN_REGION_CELLS, MIN_UNMERGED_REGION_CELLS)?;
    let contours_of = |field: &CompactHeightfield| {
        field.build_contours(MAX_EDGE_ERROR_CELLS, MAX_EDGE_CELLS, BuildContoursFlags::default())
    };
    let mut contours = contours_of(walkable);
    for _ in 0..MAX_HOLE_CUT_ROUNDS {
        if !holes::cut_open(walkable, &contours) {
            break;
        }
        contours = contours_of(walkable);
    }
    // Carving drops needless corners on the tile's edge, so `rerecast` is spared that.
    for (_, flags) in contours.contours.iter_mut().flat_map(|contour| &mut contour.vertices) {
        *flags &= !RegionVertexId::BORDER_VERTEX.bits();
    }
    Ok(contours.into_polygon_mesh(MAX_PATCH_CORNERS)?)
}

fn patch(
    index: usize,
    polygons: &PolygonNavmesh,
    detail: &DetailNavmesh,
    frame: &RecastFrame,
    voxel: DVec2,
) -> Patch {
    let entries =
        index * usize::from(MAX_PATCH_CORNERS)..(index + 1) * usize::from(MAX_PATCH_CORNERS);
    let vertices = polygons.polygons[entries.clone()]
        .iter()
        .take_while(|&&vertex| vertex != PolygonNavmesh::NO_INDEX);
    let corner = |&vertex: &u16| {
        let [x, up, z] = polygons.vertices[usize::from(vertex)].to_array().map(f64::from);
        let border = f64::from(polygons.border_size);
        frame.to_world([(x + border) * voxel.x, up * voxel.y, (z + border) * voxel.x])
    };
    let corners: Vec<DVec3> = vertices.map(corner).collect();
    let beyond = polygons.polygon_neighbors[entries].iter().take(corners.len());
    let part = &detail.meshes[index];
    // `rerecast` lifts the detail mesh by one voxel.
    let point = |k: u8| {
        frame.to_world(
            detail.vertices[part.base_vertex_index as usize + usize::from(k)]
                .to_array()
                .map(f64::from),
        ) - DVec3::Z * voxel.y
    };
    let triangles =
        &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
    Patch {
        ring: corners.iter().map(|corner| snap(corner.truncate())).collect(),
        heights: corners.iter().map(|corner| corner.z).collect(),
        beyond: beyond
            .map(|&other| (usize::from(other) < polygons.polygon_count()).then_some(other.into()))
            .collect(),
        detail: triangles.iter().map(|triangle| triangle.map(point)).collect(),
    }
}
