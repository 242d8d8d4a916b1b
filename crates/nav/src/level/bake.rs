//! From triangles to walkable polygons, in Recast's six stages: voxels, walkable surface, regions,
//! simplified contours, polygons and detail mesh.

use muster_geom::{DVec2, DVec3, Invalid, dvec2, plane};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
};
use serde::{Deserialize, Serialize};

use super::surface::Patch;
use super::{Triangle, bounding_box, holes, normal_of};
use crate::Body;
use crate::build::snap;

/// The most columns of voxels in a bake.
const MAX_COLUMNS: f64 = 40e6;
const MAX_VOXELS_PER_AXIS: f64 = 32_000.0;
/// The most columns that the triangles pass through, summed over the triangles.
const MAX_RASTERISED_VOXELS: f64 = 200e6;
/// The widest radius that `rerecast` is asked to erode.
const MAX_ERODED_CELLS: f64 = 100.0;
/// `rerecast` counts the floors of a column in a byte.
const MAX_STOREYS: usize = 255;
/// Each round cuts one hole of each region open.
const MAX_HOLE_CUT_ROUNDS: usize = 16;
// The constants below are those of Recast's demo.
const MIN_REGION_CELLS: u16 = 8 * 8;
const MIN_UNMERGED_REGION_CELLS: u16 = 20 * 20;
const MAX_EDGE_CELLS: u16 = 40;
const MAX_EDGE_ERROR_CELLS: f32 = 1.3;
pub(super) const MAX_PATCH_CORNERS: u16 = 6;
const DETAIL_SPACING_CELLS: f32 = 6.0;

/// The properties of a body that a bake depends on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BakeParams {
    radius: f64,
    pub height: f64,
    climb: f64,
    slope: f64,
}

impl BakeParams {
    pub fn of(Body { radius, height, climb, slope, .. }: Body) -> Self {
        Self { radius, height, climb, slope }
    }

    /// Whether a valid body has these properties.
    pub fn is_sound(self) -> bool {
        let Self { radius, height, climb, slope } = self;
        Body {
            radius,
            height,
            climb,
            slope,
            ignored_width: 0.0,
            party: None,
            ignores_standing_bodies: false,
        }
        .is_sound()
    }

    /// The rise of the steepest walkable slope for each horizontal metre.
    fn gradient(self) -> f64 {
        let slope = plane::direction(self.slope.to_radians());
        slope.y / slope.x
    }

    /// A voxel's width and height. Two voxels fit in the radius, and a walkable slope must not look
    /// like a ledge.
    pub fn voxel(self) -> DVec2 {
        let min_width = (self.height / 24.0).max(self.radius / MAX_ERODED_CELLS);
        let width = (self.radius / 2.0).min(self.climb / 2.5 / self.gradient()).max(min_width);
        let cells = (self.radius / width - 1e-6).ceil();
        let height = (self.height / 10.0).min(self.climb / 4.0).max(self.height / 50.0);
        dvec2(if cells >= 2.0 { self.radius / cells } else { width }, height)
    }
}

/// Converts to and from the coordinates of `rerecast`, which has y up. It works in 32 bits, so its
/// origin is put at a corner of the level.
struct RecastFrame(DVec3);

impl RecastFrame {
    fn to_recast(&self, point: DVec3) -> [f32; 3] {
        let offset = point - self.0;
        [offset.x, offset.z, -offset.y].map(|length| length as f32)
    }

    fn to_world(&self, [x, up, z]: [f64; 3]) -> DVec3 {
        self.0 + DVec3::new(x, -z, up)
    }
}

/// Refuses a bake that would take too long, or too much memory.
pub(super) fn check_size(triangles: &[Triangle], params: BakeParams) -> Result<(), Invalid> {
    let ([min, max], voxel) = (bounding_box(triangles), params.voxel());
    let voxels = (max - min) / voxel.with_y(voxel.x).extend(voxel.y);
    let voxels_of = |triangle: &Triangle| {
        let [low, high] = bounding_box([triangle]);
        let outline = (high - low).truncate().element_sum() / voxel.x;
        1.0 + outline + normal_of(triangle).z.abs() / (2.0 * voxel.x * voxel.x)
    };
    let size = if voxels.x * voxels.y > MAX_COLUMNS || voxels.max_element() > MAX_VOXELS_PER_AXIS {
        let [x, y, z] = (max - min).round().to_array();
        format!("{x} × {y} × {z} m")
    } else if triangles.iter().map(voxels_of).sum::<f64>() > MAX_RASTERISED_VOXELS {
        format!("more than {} million voxels", MAX_RASTERISED_VOXELS / 1e6)
    } else {
        return Ok(());
    };
    let cause = format!("a level of {size} is too large to bake in voxels of {:.2} m", voxel.x);
    let remedy = "if it is in centimetres give it a `scale` of 0.01; else cut it down";
    Err(Invalid::new("level", cause, remedy))
}

pub(super) fn patches(triangles: &[Triangle], params: BakeParams) -> Result<Vec<Patch>, Invalid> {
    check_size(triangles, params)?;
    let ([min, max], voxel) = (bounding_box(triangles), params.voxel());
    let frame = RecastFrame(min.with_y(max.y));
    let (polygons, detail) =
        run_stages(triangles, params, &frame, frame.to_recast(max.with_y(min.y))).map_err(
            |error| {
                Invalid::new(
                    "level",
                    format!("the level cannot be baked: {error}"),
                    "simplify it, or cut it down",
                )
            },
        )?;
    Ok((0..polygons.polygon_count())
        .map(|index| patch(index, &polygons, &detail, &frame, voxel))
        .collect())
}

fn run_stages(
    triangles: &[Triangle],
    params: BakeParams,
    frame: &RecastFrame,
    size: [f32; 3],
) -> Result<(PolygonNavmesh, DetailNavmesh), Box<dyn std::error::Error>> {
    let voxel = params.voxel();
    let (cell_size, cell_height) = (voxel.x as f32, voxel.y as f32);
    let headroom = (params.height / voxel.y - 1e-6).ceil() as u16;
    let on_a_slope = (2.0 * voxel.x * params.gradient() / voxel.y - 1e-6).ceil();
    let climb =
        (params.climb / voxel.y + 1e-6).floor().max(on_a_slope).min(MAX_VOXELS_PER_AXIS) as u16;
    let aabb = Aabb3d { min: [0.0; 3].into(), max: size.map(|side| side.max(cell_size)).into() };

    let mut voxels = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
    let min_normal_z = plane::direction(params.slope.to_radians()).x - 1e-6;
    for triangle in triangles {
        let normal = normal_of(triangle);
        let area = if normal.z > min_normal_z * normal.length() {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        };
        voxels.rasterize_triangle(
            triangle.map(|corner| frame.to_recast(corner).into()),
            area,
            climb,
        )?;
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

    walkable.build_distance_field();
    walkable.build_regions(0, MIN_REGION_CELLS, MIN_UNMERGED_REGION_CELLS)?;
    let mut contours = walkable.build_contours(
        MAX_EDGE_ERROR_CELLS,
        MAX_EDGE_CELLS,
        BuildContoursFlags::default(),
    );
    for _ in 0..MAX_HOLE_CUT_ROUNDS {
        if !holes::cut_open(&mut walkable, &contours) {
            break;
        }
        contours = walkable.build_contours(
            MAX_EDGE_ERROR_CELLS,
            MAX_EDGE_CELLS,
            BuildContoursFlags::default(),
        );
    }
    let polygons = contours.into_polygon_mesh(MAX_PATCH_CORNERS)?;
    let detail =
        DetailNavmesh::new(&polygons, &walkable, DETAIL_SPACING_CELLS * cell_size, cell_height)?;
    Ok((polygons, detail))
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
        frame.to_world([x * voxel.x, up * voxel.y, z * voxel.x])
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
