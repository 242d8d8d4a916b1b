//! Levels that change: one piece against the whole bake, and a march across a vast terrain.

use muster::{Area, Go, Ground, Group, Level, World};
use muster_geom::plane::direction;

use crate::{BenchResult, timed};

type Triangle = [[f64; 3]; 3];

const STEP_SECONDS: f64 = 1.0 / 30.0;
const PIECE_METRES: f64 = 20.0;
const PIECES_PER_SIDE: u32 = 25;
const VAST_PIECES_PER_SIDE: u32 = 200;
const UNITS: usize = 4000;
const REPLACEMENTS: u32 = 10;
const MARCH_STEPS: u32 = 1800;

pub fn print() -> BenchResult<()> {
    println!("| case | ms | of the whole bake | steps | dearest step, ms | ordinary step, ms |");
    println!("|---|--:|--:|--:|--:|--:|");
    print_replacement()?;
    print_vast_terrain()
}

fn print_replacement() -> BenchResult<()> {
    let mut world = World::new(Ground::level(Level::empty()))?;
    let ids = (places(PIECES_PER_SIDE).map(|place| world.add_piece(piece(place, 10, 0.0))))
        .collect::<Result<Vec<_>, _>>()?;
    let (prepared, whole) = timed(|| {
        world.finish_baking();
        world.prepare(&Group::crowd())
    });
    prepared?;
    println!("| Baking a level of 500 m | {:.0} | 1 | | | |", 1e3 * whole);

    let mut edits = (1..).map(|round: u32| {
        let [column, row] = [7 * round, 11 * round].map(|it| 2 + it % (PIECES_PER_SIDE - 4));
        let id = ids[(row * PIECES_PER_SIDE + column) as usize];
        (id, piece([column, row], 10, 0.1 * f64::from(round)))
    });
    world.add_group(Group::crowd().positions([[1.0, 1.0]]))?;
    let mut dearest: f64 = 0.0;
    for (id, triangles) in edits.by_ref().take(REPLACEMENTS as usize) {
        let replace = || world.replace_piece(id, triangles).map(|()| world.finish_baking());
        let (replaced, seconds) = timed(replace);
        dearest = replaced.map(|()| dearest.max(seconds))?;
    }
    let (share, verdict) = (whole / dearest, if whole < 50.0 * dearest { ", missed" } else { "" });
    println!("| Replacing a piece of 20 m | {:.0} | 1/{share:.0}{verdict} | | | |", 1e3 * dearest);

    let start = Area::rectangle([60.0, 250.0], [100.0, 100.0], 0.0);
    let army = world.add_group(Group::crowd().count(UNITS).area(start))?;
    world.order(army, Go::to([440.0, 250.0]))?;
    let ordinary = median((0..150).map(|_| step(&mut world)).collect());
    let mut steps = Vec::new();
    for (id, triangles) in edits.take(REPLACEMENTS as usize) {
        world.replace_piece(id, triangles)?;
        while world.is_baking() {
            steps.push(step(&mut world));
        }
        steps.push(step(&mut world));
    }
    let count = steps.len() as u32 / REPLACEMENTS;
    println!("| … while 4,000 walk | | | {count} | {:.1} | {ordinary:.1} |", dearest_of(&steps));
    Ok(())
}

fn print_vast_terrain() -> BenchResult<()> {
    let triangles = places(VAST_PIECES_PER_SIDE).flat_map(|place| piece(place, 2, 0.0));
    let mut world = World::new(Ground::level(Level::new(triangles)?))?;
    let start = Area::rectangle([100.0, 100.0], [30.0, 30.0], 0.0);
    let (ordered, seconds) = timed(|| {
        let band = world.add_group(Group::crowd().count(200).area(start))?;
        world.order(band, Go::to([3901.0, 3901.0]))
    });
    ordered?;
    println!("| Sending 200 across a terrain of 4 km | {:.0} | | | | |", 1e3 * seconds);
    let steps: Vec<f64> = (0..MARCH_STEPS).map(|_| step(&mut world)).collect();
    let (all, dearest, ordinary) = (steps.iter().sum::<f64>(), dearest_of(&steps), median(steps));
    println!(
        "| … their first minute | {all:.0} | | {MARCH_STEPS} | {dearest:.1} | {ordinary:.1} |"
    );
    Ok(())
}

/// In milliseconds.
fn step(world: &mut World) -> f64 {
    1e3 * timed(|| world.step(STEP_SECONDS)).1
}

fn dearest_of(times: &[f64]) -> f64 {
    times.iter().copied().fold(0.0, f64::max)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn places(per_side: u32) -> impl Iterator<Item = [u32; 2]> {
    (0..per_side).flat_map(move |row| (0..per_side).map(move |column| [column, row]))
}

/// Rolling ground in squares, with a hut whose place follows from the piece's and from `shift`.
fn piece([column, row]: [u32; 2], squares_per_side: u32, shift: f64) -> Vec<Triangle> {
    let on_ground = |[x, y]: [f64; 2], up: f64| {
        let [x, y] = [x + PIECE_METRES * f64::from(column), y + PIECE_METRES * f64::from(row)];
        [x, y, 3.0 * direction(x / 23.0).y * direction(y / 31.0).x + up]
    };
    let square = |[west, south]: [f64; 2], side: f64| {
        [[west, south], [west + side, south], [west + side, south + side], [west, south + side]]
    };
    let side = PIECE_METRES / f64::from(squares_per_side);
    let ground = places(squares_per_side).map(|place| {
        square(place.map(|it| side * f64::from(it)), side).map(|it| on_ground(it, 0.0))
    });
    let place =
        [5 * column + 3 * row, 2 * column + 7 * row].map(|it| 2.0 + f64::from(it % 11) + shift);
    let hut = square(place, 4.0);
    let walls = (0..4).map(|k| {
        let [from, to] = [hut[k], hut[(k + 1) % 4]];
        [on_ground(from, -1.0), on_ground(to, -1.0), on_ground(to, 3.0), on_ground(from, 3.0)]
    });
    let quads = ground.chain(walls).chain([hut.map(|corner| on_ground(corner, 3.0))]);
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}
