//! From triangles to walkable polygons, in Recast's six stages: voxels, walkable surface, regions,
//! simplified contours, polygons and detail mesh.

use muster_geom::{DVec2, DVec3, Invalid, dvec2, plane};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
};
use serde::{Deserialize, Serialize};

use super::surface::Patch;
use super::{Triangle, box_round, holes, normal_of};
use crate::Body;
use crate::build::snap;

/// The most columns of voxels, and the most voxels along an axis.
const MOST_COLUMNS: f64 = 40e6;
const LONGEST_AXIS: f64 = 32_000.0;
/// The most columns that the triangles pass through, each triangle counted on its own.
const MOST_VOXELS: f64 = 200e6;
/// The most cells that the library erodes.
const MOST_ERODED: f64 = 100.0;
/// The library counts the floors of a column in a byte.
const MOST_STOREYS: usize = 255;
/// Each round cuts one hole of each region open.
const MOST_CUTS: usize = 16;
// The rest are the Recast demo's, in cells.
const SMALLEST_REGION: u16 = 8 * 8;
const SMALLEST_UNMERGED_REGION: u16 = 20 * 20;
const LONGEST_EDGE: u16 = 40;
const EDGE_ERROR: f32 = 1.3;
const MOST_CORNERS: u16 = 6;
const DETAIL_SPACING: f32 = 6.0;

/// What a bake depends on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    radius: f64,
    pub height: f64,
    climb: f64,
    slope: f64,
}

impl Build {
    pub fn of(Body { radius, height, climb, slope, .. }: Body) -> Self {
        Self { radius, height, climb, slope }
    }

    /// Whether it is that of a body.
    pub fn is_sound(self) -> bool {
        let Self { radius, height, climb, slope } = self;
        Body { radius, height, climb, slope, overlooks: 0.0, party: None }.is_sound()
    }

    /// The rise of the steepest ground for each metre across.
    fn gradient(self) -> f64 {
        let slope = plane::direction(self.slope.to_radians());
        slope.y / slope.x
    }

    /// A voxel's width and height. Two fit the radius, and a slope must not look like a ledge.
    pub fn voxel(self) -> DVec2 {
        let finest = (self.height / 24.0).max(self.radius / MOST_ERODED);
        let width = (self.radius / 2.0).min(self.climb / 2.5 / self.gradient()).max(finest);
        let cells = (self.radius / width - 1e-6).ceil();
        let height = (self.height / 10.0).min(self.climb / 4.0).max(self.height / 50.0);
        dvec2(if cells >= 2.0 { self.radius / cells } else { width }, height)
    }
}

/// The library has y up, and works in 32 bits: so it gets coordinates from the level's own corner.
struct Frame(DVec3);

impl Frame {
    fn inward(&self, point: DVec3) -> [f32; 3] {
        let offset = point - self.0;
        [offset.x, offset.z, -offset.y].map(|length| length as f32)
    }

    fn outward(&self, [x, up, z]: [f64; 3]) -> DVec3 {
        self.0 + DVec3::new(x, -z, up)
    }
}

/// Refuses a bake that would take too long, or too much memory.
pub(super) fn check_size(triangles: &[Triangle], build: Build) -> Result<(), Invalid> {
    let ([min, max], voxel) = (box_round(triangles), build.voxel());
    let voxels = (max - min) / voxel.with_y(voxel.x).extend(voxel.y);
    let passed = |triangle: &Triangle| {
        let [low, high] = box_round([triangle]);
        let outline = (high - low).truncate().element_sum() / voxel.x;
        1.0 + outline + normal_of(triangle).z.abs() / (2.0 * voxel.x * voxel.x)
    };
    let size = if voxels.x * voxels.y > MOST_COLUMNS || voxels.max_element() > LONGEST_AXIS {
        let [x, y, z] = (max - min).round().to_array();
        format!("{x} × {y} × {z} m")
    } else if triangles.iter().map(passed).sum::<f64>() > MOST_VOXELS {
        format!("more than {} million voxels", MOST_VOXELS / 1e6)
    } else {
        return Ok(());
    };
    let cause = format!("a level of {size} is too large to bake in voxels of {:.2} m", voxel.x);
    let remedy = "if it is in centimetres give it a `scale` of 0.01; else cut it down";
    Err(Invalid::new("level", cause, remedy))
}

pub(super) fn patches(triangles: &[Triangle], build: Build) -> Result<Vec<Patch>, Invalid> {
    check_size(triangles, build)?;
    let ([min, max], voxel) = (box_round(triangles), build.voxel());
    let frame = Frame(min.with_y(max.y));
    let (polygons, detail) = run_stages(triangles, build, &frame, frame.inward(max.with_y(min.y)))
        .map_err(|error| {
            Invalid::new(
                "level",
                format!("the level cannot be baked: {error}"),
                "simplify it, or cut it down",
            )
        })?;
    Ok((0..polygons.polygon_count())
        .map(|index| patch(index, &polygons, &detail, &frame, voxel))
        .collect())
}

fn run_stages(
    triangles: &[Triangle],
    build: Build,
    frame: &Frame,
    size: [f32; 3],
) -> Result<(PolygonNavmesh, DetailNavmesh), Box<dyn std::error::Error>> {
    let voxel = build.voxel();
    let (cell_size, cell_height) = (voxel.x as f32, voxel.y as f32);
    let headroom = (build.height / voxel.y - 1e-6).ceil() as u16;
    let on_a_slope = (2.0 * voxel.x * build.gradient() / voxel.y - 1e-6).ceil();
    let climb = (build.climb / voxel.y + 1e-6).floor().max(on_a_slope).min(LONGEST_AXIS) as u16;
    let aabb = Aabb3d { min: [0.0; 3].into(), max: size.map(|side| side.max(cell_size)).into() };

    let mut voxels = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
    let flattest = plane::direction(build.slope.to_radians()).x - 1e-6;
    for triangle in triangles {
        let normal = normal_of(triangle);
        let area = if normal.z > flattest * normal.length() {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        };
        voxels.rasterize_triangle(
            triangle.map(|corner| frame.inward(corner).into()),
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
    if voxels.spans.iter().any(|column| storeys(column) > MOST_STOREYS) {
        return Err(format!("it has more than {MOST_STOREYS} storeys").into());
    }
    let mut walkable = voxels.into_compact(headroom, climb)?;
    walkable.erode_walkable_area((build.radius / voxel.x - 1e-6).ceil() as u16);

    walkable.build_distance_field();
    walkable.build_regions(0, SMALLEST_REGION, SMALLEST_UNMERGED_REGION)?;
    let mut contours =
        walkable.build_contours(EDGE_ERROR, LONGEST_EDGE, BuildContoursFlags::default());
    for _ in 0..MOST_CUTS {
        if !holes::cut_open(&mut walkable, &contours) {
            break;
        }
        contours = walkable.build_contours(EDGE_ERROR, LONGEST_EDGE, BuildContoursFlags::default());
    }
    let polygons = contours.into_polygon_mesh(MOST_CORNERS)?;
    let detail = DetailNavmesh::new(&polygons, &walkable, DETAIL_SPACING * cell_size, cell_height)?;
    Ok((polygons, detail))
}

fn patch(
    index: usize,
    polygons: &PolygonNavmesh,
    detail: &DetailNavmesh,
    frame: &Frame,
    voxel: DVec2,
) -> Patch {
    let entries = index * usize::from(MOST_CORNERS)..(index + 1) * usize::from(MOST_CORNERS);
    let vertices = polygons.polygons[entries.clone()]
        .iter()
        .take_while(|&&vertex| vertex != PolygonNavmesh::NO_INDEX);
    let corner = |&vertex: &u16| {
        let [x, up, z] = polygons.vertices[usize::from(vertex)].to_array().map(f64::from);
        frame.outward([x * voxel.x, up * voxel.y, z * voxel.x])
    };
    let corners: Vec<DVec3> = vertices.map(corner).collect();
    let beyond = polygons.polygon_neighbors[entries].iter().take(corners.len());
    let part = &detail.meshes[index];
    // The library lifts its detail by one voxel.
    let point = |k: u8| {
        frame.outward(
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
