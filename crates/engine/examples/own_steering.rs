//! A behaviour of the game's own: people on their way across a square shy away from a fire that
//! wanders about. Their orders go on all the while, and avoidance keeps them apart.

use muster::{Error, Go, Ground, Group, World};

const STEP: f64 = 1.0 / 30.0;
/// The fire is felt within this many metres.
const HEAT_RANGE: f64 = 5.0;
/// Those right at the fire are driven off at this speed, in m/s.
const MAX_SHYING_SPEED: f64 = 4.0;

fn main() -> Result<(), Error> {
    let mut world = World::new(Ground::size(60.0, 30.0))?;
    let people = world.add_group(Group::crowd().count(40).at([-20.0, 0.0]))?;
    world.order(people, Go::to([20.0, 0.0]))?;

    let mut nearest = f64::INFINITY;
    while !world.is_done(people)? {
        let fire = [0.0, 4.0 - 0.3 * world.time()];
        let mut shying = Vec::new();
        for agent in world.agents_near(fire, HEAT_RANGE) {
            let [x, y, _] = world.position(agent)?;
            let away = [x - fire[0], y - fire[1]];
            let distance = (away[0] * away[0] + away[1] * away[1]).sqrt().max(0.01);
            let speed = MAX_SHYING_SPEED * (1.0 - distance / HEAT_RANGE);
            shying.push((agent, away.map(|part| part / distance * speed)));
            nearest = nearest.min(distance);
        }
        world.add_desired_velocities(shying)?;
        world.step(STEP);
    }
    println!(
        "all arrived after {:.1} s, and no one came within {nearest:.1} m of the fire",
        world.time()
    );
    Ok(())
}
