//! The game has the last word on the desired motion of the agents that it holds or steers.

use muster_avoid::Course;
use muster_avoid::parallel::CHUNK_ROWS;
use muster_geom::plane;

use crate::state::{Agents, Compliance, DesiredMotion, Flight, StepBuffers};

pub(super) fn overrule(agents: &Agents, buffers: &mut StepBuffers) {
    let StepBuffers { desired, movers, busy_chunks, .. } = buffers;
    for row in agents.control.rows() {
        let Some(control) = agents.control.get(row) else { continue };
        let (desired, mover) = (&mut desired[row], &mut movers[row]);
        busy_chunks[row / CHUNK_ROWS] = true;
        if control.is_held() {
            *desired = DesiredMotion {
                compliance: Compliance::Scripted,
                flight: Flight::Perch,
                ..DesiredMotion::STAND
            };
            mover.pin();
            continue;
        }
        if let Some(other) = control.sighted().and_then(|id| agents.row_of(id).ok())
            && desired.compliance != Compliance::InFormation
        {
            let facing = plane::angle_of(agents.point(other) - agents.point(row)).to_degrees();
            *desired = DesiredMotion {
                flight: Flight::Hover,
                ..DesiredMotion::STAND.facing(Some(facing))
            };
        }
        if let Some(own) = control.steering {
            if own.replaces {
                *desired =
                    DesiredMotion { compliance: Compliance::Scripted, ..DesiredMotion::STAND };
                mover.set_course(Course::default());
            }
            desired.velocity += own.velocity.truncate();
            desired.climb += if agents.traits[row].flies() { own.velocity.z as f32 } else { 0.0 };
        }
    }
}
