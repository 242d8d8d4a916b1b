//! `muster path`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use muster_export::Chart;
use muster_nav::{Estimate, Mesh, Method, Point, Route, Search, TileMap, TileMethod};
use muster_scene::{Fault, Survey};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::output::{Output, format_of};
use crate::site::Site;
use crate::{open, say, warn};

/// From this many queries on, landmarks save more than they cost.
const WORTH_LANDMARKS: usize = 500;
/// A point is moved onto the mesh by at most this many radii, and in a level this many metres more.
const SNAP_RADII: f64 = 2.0;
const SNAP_IN_A_LEVEL: f64 = 1.0;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    site: Site,
    /// The start, in the file's own coordinates: a tile map's are column and row
    #[arg(long, value_name = "X,Y[,Z]", value_parser = numbers, allow_hyphen_values = true, required_unless_present = "queries", requires = "to")]
    from: Option<Numbers>,
    /// The goal
    #[arg(long, value_name = "X,Y[,Z]", value_parser = numbers, allow_hyphen_values = true, requires = "from")]
    to: Option<Numbers>,
    /// A Moving AI .scen file, or a table of start_x, start_y, goal_x and goal_y: prints one length a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "output"])]
    queries: Option<PathBuf>,
    #[arg(long, value_name = "M", default_value = "shortest")]
    method: Kind,
    /// What astar takes for the length that is left
    #[arg(long, value_name = "E", default_value = "octile")]
    estimate: Guess,
    /// A .png of the route and of what the search visited
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

#[derive(Clone)]
struct Numbers(Vec<f64>);

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The truly shortest way, at any angle
    Shortest,
    /// A* over the mesh's polygons, pulled taut
    Funnel,
    /// A* from tile to tile, over 8 neighbours
    Astar,
    /// Breadth first from tile to tile, over 4 neighbours
    Bfs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Guess {
    Octile,
    Euclidean,
    Manhattan,
}

fn numbers(text: &str) -> Result<Numbers, &'static str> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|word| word.trim().parse().ok().filter(|n: &f64| n.is_finite()))
        .collect();
    numbers
        .filter(|numbers| (2..=3).contains(&numbers.len()))
        .map(Numbers)
        .ok_or("give 2 or 3 numbers, as in 4,-2.5")
}

enum Finder<'a> {
    OnMesh(&'a Mesh, Method),
    OnTiles(&'a TileMap, TileMethod),
}

pub fn find(arguments: &Arguments) -> Result<(), Failure> {
    let site = &arguments.site;
    let (body, (survey, inputs)) = (site.body()?, site.open()?);
    let queries = match (&arguments.queries, &arguments.from, &arguments.to) {
        (Some(path), ..) => open(path, |name, folder| Survey::queries(name, folder))?.0,
        (None, from, to) => {
            from.iter().zip(to).map(|(from, to)| [from.0.clone(), to.0.clone()]).collect()
        }
    };
    let queries: Vec<[Point; 2]> =
        queries.iter().map(|ends| ends.each_ref().map(|end| survey.point(end))).collect();
    let start = |path: &PathBuf| {
        format_of(path, &[((), "png")])
            .map_err(Failure::from)
            .and_then(|()| Output::start(path, &inputs))
    };
    let mut picture = arguments.output.as_ref().map(start).transpose()?;

    let mut terrain = survey.terrain.clone();
    let no_map = || {
        site.fault(
            "only a tile map can be searched tile by tile",
            "use the method `shortest` or `funnel`",
        )
    };
    let blame = |invalid| site.blame(&invalid);
    let finder = match arguments.method {
        Kind::Shortest if queries.len() >= WORTH_LANDMARKS => {
            Finder::OnMesh(terrain.mesh_with_landmarks(body).map_err(blame)?, Method::Shortest)
        }
        Kind::Shortest => Finder::OnMesh(terrain.mesh(body).map_err(blame)?, Method::Shortest),
        Kind::Funnel => Finder::OnMesh(terrain.mesh(body).map_err(blame)?, Method::Funnel),
        Kind::Astar => Finder::OnTiles(
            survey.tile_map().ok_or_else(no_map)?,
            TileMethod::AStar(arguments.estimate.into()),
        ),
        Kind::Bfs => {
            Finder::OnTiles(survey.tile_map().ok_or_else(no_map)?, TileMethod::BreadthFirst)
        }
    };
    let (&[ends], None) = (&queries[..], &arguments.queries) else {
        let lines: Vec<String> =
            queries.par_iter().map(|&ends| length_of(finder.route(ends).as_ref())).collect();
        lines.iter().for_each(|line| say(line));
        return Ok(());
    };

    let search = finder.search(ends);
    let route = search.as_ref().and_then(|search| search.route.as_ref());
    if search.is_none() {
        warn(&Fault::new(
            "--from or --to",
            "the body cannot stand there",
            "choose a point on open ground, or a smaller --radius",
        ));
    }
    say(&length_of(route));
    let points: Vec<Point> = route.map_or(ends.into(), |route| route.points().collect());
    for &point in points.iter().filter(|_| route.is_some()) {
        let numbers = survey.numbers(point).into_iter().map(|number| {
            if let Finder::OnTiles(..) = finder {
                number.floor()
            } else {
                (number * 1e4).round() / 1e4 + 0.0
            }
        });
        say(&numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(","));
    }
    if let Some(output) = &mut picture {
        let mesh: Vec<_> = if let Finder::OnMesh(mesh, _) = finder {
            mesh.polygons().collect()
        } else {
            Vec::new()
        };
        let visited = search.as_ref().map_or(&[][..], |search| &search.visited);
        let chart = Chart {
            set: &survey.set,
            mesh: &mesh,
            visited,
            route: &points,
            is_found: route.is_some(),
        };
        output.write(|sink| chart.write(site.width, sink))?;
    }
    Output::put_in_place(picture)
}

fn length_of(route: Option<&Route>) -> String {
    route.map_or("none".into(), |route| format!("{:.5}", route.length()))
}

impl From<Guess> for Estimate {
    fn from(guess: Guess) -> Self {
        match guess {
            Guess::Octile => Self::Octile,
            Guess::Euclidean => Self::Euclidean,
            Guess::Manhattan => Self::Manhattan,
        }
    }
}

impl Finder<'_> {
    fn route(&self, [from, to]: [Point; 2]) -> Option<Route> {
        match *self {
            Self::OnMesh(mesh, method) => {
                mesh.route(on_mesh(mesh, from)?, on_mesh(mesh, to)?, method)
            }
            Self::OnTiles(map, method) => map.route(tile_at(from)?, tile_at(to)?, method),
        }
    }

    /// None if an end is off the ground.
    fn search(&self, [from, to]: [Point; 2]) -> Option<Search> {
        Some(match *self {
            Self::OnMesh(mesh, method) => {
                mesh.search(on_mesh(mesh, from)?, on_mesh(mesh, to)?, method)
            }
            Self::OnTiles(map, method) => map.search(tile_at(from)?, tile_at(to)?, method),
        })
    }
}

fn on_mesh(mesh: &Mesh, point: Point) -> Option<Point> {
    let reach =
        SNAP_RADII * mesh.body().radius() + if mesh.is_level() { SNAP_IN_A_LEVEL } else { 1e-3 };
    mesh.nearest(point).filter(|nearest| nearest.xy().distance(point.xy()) <= reach)
}

/// The tile whose top left corner is at the point, or that holds it.
fn tile_at(point: Point) -> Option<[usize; 2]> {
    let tile = [point.x().floor(), point.y().ceil() - 1.0];
    tile.iter().all(|&index| index >= 0.0).then(|| tile.map(|index| index as usize))
}
