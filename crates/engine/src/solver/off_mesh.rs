//! An agent that is off the mesh first walks back onto the mesh, whatever its order.

use crate::state::{DesiredMotion, State};

pub(super) fn walk_back(state: &State, rows: &[usize], desired: &mut [DesiredMotion]) {
    for &row in rows {
        let (traits, feet) = (&state.agents.traits[row], state.agents.feet(row));
        let mesh = state.terrain.current(traits.mesh);
        let nearest = mesh.nearest_mesh_point(feet, None).map_or(feet, |at| mesh.point_of(at));
        let offset = nearest.xyz() - feet.xyz();
        let speed =
            traits.approach_speed(offset.length() + traits.radius / 2.0).min(traits.max_speed);
        let velocity = offset.normalize_or_zero() * speed;
        let motion =
            DesiredMotion { climb: velocity.z as f32, ..DesiredMotion::at(velocity.truncate()) };
        desired[row].replace_motion(motion);
    }
}
