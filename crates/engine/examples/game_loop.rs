//! A game's loop: frames come at any rate, the world takes equal steps, and the picture lies between
//! the last two of them.

use muster::{Area, Error, EventKind, Go, Ground, Group, Shape, World};

const STEP: f64 = 1.0 / 30.0;

fn main() -> Result<(), Error> {
    let mut world = World::new(Ground::size(60.0, 20.0))?;
    let guard = world.add_group(Group::formation(Shape::block(4)).count(24).at([-20.0, 0.0]))?;
    world.order(guard, Go::to([20.0, 0.0]))?;

    let (mut unspent, mut arrivals) = (0.0, 0);
    // A game would read these from its clock.
    let frame_times = [0.016, 0.021, 0.012, 0.040].into_iter().cycle();
    for (frame, seconds) in frame_times.enumerate() {
        if frame == 100 {
            // The player builds in the guard's way.
            world.add_obstacle(Area::rectangle([0.0, 0.0], [4.0, 6.0], 0.0))?;
        }
        if frame == 400 {
            // Two of the guard fall, and a recruit joins it.
            world.remove_agents(&world.members(guard)?[..2])?;
            world.add_agent(guard, [-15.0, 5.0])?;
        }
        unspent += seconds;
        while unspent >= STEP {
            world.step(STEP);
            unspent -= STEP;
            let events = world.events().iter();
            arrivals += events.filter(|event| event.kind == EventKind::Arrived).count();
        }
        if frame % 700 == 0 {
            draw(world.previous_positions(), world.positions(), unspent / STEP);
        }
        if world.is_done(guard)? {
            break;
        }
    }
    println!("{arrivals} arrived after {:.1} s", world.time());
    Ok(())
}

/// Prints the field from above, with everyone a share of the way from `before` to `now`.
fn draw(before: &[[f64; 3]], now: &[[f64; 3]], share: f64) {
    let mut rows = [['.'; 61]; 11];
    for (from, to) in before.iter().zip(now) {
        let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        rows[(5.5 - y / 2.0) as usize][(30.5 + x) as usize] = 'o';
    }
    println!("{}", rows.map(|row| String::from_iter(row) + "\n").concat());
}
