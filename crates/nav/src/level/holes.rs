//! Removes holes from regions. A region that surrounds a pillar has a hole, and `rerecast` cannot
//! turn such a region into polygons.

use std::collections::BTreeMap;

use rerecast::{CompactHeightfield, Contour, ContourSet, RegionId};

/// Cuts each region that has holes in two, through one of its holes. Tells whether anything was
/// cut.
pub(super) fn cut_open(field: &mut CompactHeightfield, contours: &ContourSet) -> bool {
    let mut cuts = BTreeMap::new();
    for hole in contours.contours.iter().filter(|contour| is_hole(contour)) {
        let columns = hole.raw_vertices.iter().map(|vertex| vertex.0.x + field.border_size);
        let new = field.max_region.bits() + 1;
        let Some((west, east)) = columns.clone().min().zip(columns.max()) else { continue };
        if new < RegionId::BORDER_REGION.bits() && !cuts.contains_key(&hole.region.bits()) {
            field.max_region = RegionId::from_bits_retain(new);
            cuts.insert(hole.region.bits(), (usize::from(west.midpoint(east)), field.max_region));
        }
    }
    if cuts.is_empty() {
        return false;
    }
    for (index, cell) in field.cells.iter().enumerate() {
        for span in &mut field.spans[cell.index_range()] {
            let cut = cuts.get(&span.region.bits());
            let cut = cut.filter(|(column, _)| index % usize::from(field.width) >= *column);
            span.region = cut.map_or(span.region, |&(_, region)| region);
        }
    }
    true
}

/// A hole has the opposite winding to an outline.
fn is_hole(contour: &Contour) -> bool {
    let corners = contour.raw_vertices.iter().map(|vertex| vertex.0.to_array().map(i64::from));
    let sides = corners.clone().zip(corners.cycle().skip(1));
    sides.map(|([x, _, z], [next_x, _, next_z])| next_x * z - x * next_z).sum::<i64>() < 0
}
