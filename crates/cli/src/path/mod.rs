//! `muster path`.

mod finder;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use muster_export::Chart;
use muster_nav::{Estimate, Method, Point, Route, Terrain, TileMethod};
use muster_scene::{Fault, Survey};
use rayon::prelude::*;

use self::finder::Finder;
use crate::failure::Failure;
use crate::input::open;
use crate::names::format_of;
use crate::output::Output;
use crate::site::Site;
use crate::terminal::{print, warn};

/// From this many queries on, landmarks save more than they cost.
const WORTH_LANDMARKS: usize = 500;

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

pub fn find(arguments: &Arguments) -> Result<(), Failure> {
    let site = &arguments.site;
    let (survey, inputs) = site.open()?;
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
    let finder = arguments.finder(&survey, &mut terrain, queries.len())?;
    match (&queries[..], &arguments.queries) {
        (&[ends], None) => show(ends, &finder, &survey, picture.as_mut(), site.width)?,
        _ => {
            let line = |&ends: &[Point; 2]| length_of(finder.route(ends).as_ref());
            print(queries.par_iter().map(line).collect::<String>().as_bytes())?;
        }
    }
    Output::put_in_place(picture)
}

impl Arguments {
    fn finder<'a>(
        &self,
        survey: &'a Survey,
        terrain: &'a mut Terrain,
        queries: usize,
    ) -> Result<Finder<'a>, Fault> {
        let (body, blame) = (self.site.body()?, |invalid| self.site.blame(&invalid));
        let map = || {
            let cause = "only a tile map can be searched tile by tile";
            survey
                .tile_map()
                .ok_or_else(|| self.site.fault(cause, "use the method `shortest` or `funnel`"))
        };
        Ok(match self.method {
            Kind::Shortest if queries >= WORTH_LANDMARKS => {
                Finder::OnMesh(terrain.mesh_with_landmarks(body).map_err(blame)?, Method::Shortest)
            }
            Kind::Shortest => Finder::OnMesh(terrain.mesh(body).map_err(blame)?, Method::Shortest),
            Kind::Funnel => Finder::OnMesh(terrain.mesh(body).map_err(blame)?, Method::Funnel),
            Kind::Astar => Finder::OnTiles(map()?, TileMethod::AStar(self.estimate.into())),
            Kind::Bfs => Finder::OnTiles(map()?, TileMethod::BreadthFirst),
        })
    }
}

/// Prints one way's length and points, and draws it.
fn show(
    ends: [Point; 2],
    finder: &Finder<'_>,
    survey: &Survey,
    picture: Option<&mut Output>,
    width: u32,
) -> Result<(), Failure> {
    let search = finder.search(ends);
    let route = search.as_ref().and_then(|search| search.route.as_ref());
    if search.is_none() {
        let remedy = "choose a point on open ground, or a smaller --radius";
        warn(&Fault::new("--from or --to", "the body cannot stand there", remedy));
    }
    let rounded = |number: f64| match finder {
        Finder::OnTiles(..) => number.floor(),
        Finder::OnMesh(..) => (number * 1e4).round() / 1e4 + 0.0,
    };
    let line = |point: Point| {
        let numbers = survey.numbers(point).into_iter().map(|it| rounded(it).to_string());
        numbers.collect::<Vec<_>>().join(",") + "\n"
    };
    let lines = route.into_iter().flat_map(Route::points).map(line);
    print(lines.fold(length_of(route), |text, line| text + &line).as_bytes())?;

    let Some(output) = picture else { return Ok(()) };
    let mesh: Vec<_> = match finder {
        Finder::OnMesh(mesh, _) => mesh.polygons().collect(),
        Finder::OnTiles(..) => Vec::new(),
    };
    let points: Vec<Point> = route.map_or(ends.into(), |route| route.points().collect());
    let visited = search.as_ref().map_or(&[][..], |search| &search.visited);
    let chart =
        Chart { set: &survey.set, mesh: &mesh, visited, route: &points, is_found: route.is_some() };
    output.write(|sink| chart.write(width, sink))
}

/// As a line.
fn length_of(route: Option<&Route>) -> String {
    route.map_or("none\n".into(), |route| format!("{:.5}\n", route.length()))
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
