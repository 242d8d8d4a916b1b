//! `muster path`.

mod pathfinder;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use muster_export::NavMeshPlot;
use muster_nav::{Estimate, Method, Point, Route, Terrain, TileMethod};
use muster_scene::{Fault, Survey};
use rayon::prelude::*;

use self::pathfinder::Pathfinder;
use crate::error::CliError;
use crate::file_names::format_of;
use crate::ground_args::GroundArgs;
use crate::input::open;
use crate::output::OutputFile;
use crate::terminal::{print, warn};

/// From this many queries on, landmarks save more than they cost.
const MIN_QUERIES_FOR_LANDMARKS: usize = 500;

#[derive(Args)]
pub struct PathArgs {
    #[command(flatten)]
    ground_args: GroundArgs,
    /// The start, in the file's own coordinates: a tile map's are column and row
    #[arg(long, value_name = "X,Y[,Z]", value_parser = parse_coordinates, allow_hyphen_values = true, required_unless_present = "queries", requires = "to")]
    from: Option<CoordinatesArg>,
    /// The goal
    #[arg(long, value_name = "X,Y[,Z]", value_parser = parse_coordinates, allow_hyphen_values = true, requires = "from")]
    to: Option<CoordinatesArg>,
    /// A Moving AI .scen file, or a table of start_x, start_y, goal_x and goal_y: prints one length a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "output"])]
    queries: Option<PathBuf>,
    #[arg(long, value_name = "M", default_value = "shortest")]
    method: MethodArg,
    /// What astar takes for the length that is left
    #[arg(long, value_name = "E", default_value = "octile")]
    estimate: EstimateArg,
    /// A .png of the route and of what the search visited
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

#[derive(Clone)]
struct CoordinatesArg(Vec<f64>);

#[derive(Clone, Copy, ValueEnum)]
enum MethodArg {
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
enum EstimateArg {
    Octile,
    Euclidean,
    Manhattan,
}

fn parse_coordinates(text: &str) -> Result<CoordinatesArg, &'static str> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|word| word.trim().parse().ok().filter(|n: &f64| n.is_finite()))
        .collect();
    numbers
        .filter(|numbers| (2..=3).contains(&numbers.len()))
        .map(CoordinatesArg)
        .ok_or("give 2 or 3 numbers, as in 4,-2.5")
}

pub fn find(args: &PathArgs) -> Result<(), CliError> {
    let ground_args = &args.ground_args;
    let (survey, inputs) = ground_args.open()?;
    let queries = match (&args.queries, &args.from, &args.to) {
        (Some(path), ..) => {
            open(path, |name, folder| Survey::queries(name, folder, survey.tile_map()))?.0
        }
        (None, from, to) => {
            from.iter().zip(to).map(|(from, to)| [from.0.clone(), to.0.clone()]).collect()
        }
    };
    let queries: Vec<[Point; 2]> =
        queries.iter().map(|ends| ends.each_ref().map(|end| survey.point(end))).collect();
    let start = |path: &PathBuf| {
        format_of(path, &[((), "png")])
            .map_err(CliError::from)
            .and_then(|()| OutputFile::create(path, &inputs))
    };
    let mut picture = args.output.as_ref().map(start).transpose()?;

    let mut terrain = survey.terrain.clone();
    let pathfinder = args.pathfinder(&survey, &mut terrain, &queries)?;
    match (&queries[..], &args.queries) {
        (&[ends], None) => {
            print_route(ends, &pathfinder, &survey, picture.as_mut(), ground_args.width)?
        }
        _ => {
            let line = |&ends: &[Point; 2]| length_line(pathfinder.route(ends).as_ref());
            print(queries.par_iter().map(line).collect::<String>().as_bytes())?;
        }
    }
    OutputFile::commit_all(picture)
}

impl PathArgs {
    fn pathfinder<'a>(
        &self,
        survey: &'a Survey,
        terrain: &'a mut Terrain,
        queries: &[[Point; 2]],
    ) -> Result<Pathfinder<'a>, Fault> {
        let (body, input_fault) =
            (self.ground_args.body()?, |invalid| self.ground_args.input_fault(&invalid));
        let map = || {
            let cause = "only a tile map can be searched tile by tile";
            survey.tile_map().ok_or_else(|| {
                self.ground_args.fault(cause, "use the method `shortest` or `funnel`")
            })
        };
        if survey.shot_info.level.is_some() {
            (queries.iter())
                .try_for_each(|&[from, to]| terrain.explore(body, from, to))
                .map_err(input_fault)?;
        }
        Ok(match self.method {
            MethodArg::Shortest if queries.len() >= MIN_QUERIES_FOR_LANDMARKS => {
                Pathfinder::OnMesh(
                    terrain.mesh_with_landmarks(body).map_err(input_fault)?,
                    Method::Shortest,
                )
            }
            MethodArg::Shortest => {
                Pathfinder::OnMesh(terrain.mesh(body).map_err(input_fault)?, Method::Shortest)
            }
            MethodArg::Funnel => {
                Pathfinder::OnMesh(terrain.mesh(body).map_err(input_fault)?, Method::Funnel)
            }
            MethodArg::Astar => {
                Pathfinder::OnTiles(map()?, TileMethod::AStar(self.estimate.into()))
            }
            MethodArg::Bfs => Pathfinder::OnTiles(map()?, TileMethod::BreadthFirst),
        })
    }
}

/// Prints one route's length and points, and draws the route if a picture was asked for.
fn print_route(
    ends: [Point; 2],
    pathfinder: &Pathfinder<'_>,
    survey: &Survey,
    picture: Option<&mut OutputFile>,
    width: u32,
) -> Result<(), CliError> {
    let search = pathfinder.search(ends);
    let route = search.as_ref().and_then(|search| search.route.as_ref());
    if search.is_none() {
        let remedy = "choose a point on open ground, or a smaller --radius";
        warn(&Fault::new("--from or --to", "the body cannot stand there", remedy));
    }
    let rounded = |number: f64| match pathfinder {
        Pathfinder::OnTiles(..) => number.floor(),
        Pathfinder::OnMesh(..) => (number * 1e4).round() / 1e4 + 0.0,
    };
    let line = |point: Point| {
        let numbers =
            survey.numbers(point).into_iter().map(|coordinate| rounded(coordinate).to_string());
        numbers.collect::<Vec<_>>().join(",") + "\n"
    };
    let lines = route.into_iter().flat_map(Route::points).map(line);
    print(lines.fold(length_line(route), |text, line| text + &line).as_bytes())?;

    let Some(output) = picture else { return Ok(()) };
    let mesh: Vec<_> = match pathfinder {
        Pathfinder::OnMesh(mesh, _) => mesh.polygons().collect(),
        Pathfinder::OnTiles(..) => Vec::new(),
    };
    let points: Vec<Point> = route.map_or(ends.into(), |route| route.points().collect());
    let visited = search.as_ref().map_or(&[][..], |search| &search.visited);
    let plot = NavMeshPlot {
        shot: &survey.shot_info,
        mesh: &mesh,
        visited,
        route: &points,
        is_found: route.is_some(),
    };
    output.write(|sink| plot.write(width, sink))
}

/// The route's length, or `none`, as a line of output.
fn length_line(route: Option<&Route>) -> String {
    route.map_or("none\n".into(), |route| format!("{:.5}\n", route.length()))
}

impl From<EstimateArg> for Estimate {
    fn from(arg: EstimateArg) -> Self {
        match arg {
            EstimateArg::Octile => Self::Octile,
            EstimateArg::Euclidean => Self::Euclidean,
            EstimateArg::Manhattan => Self::Manhattan,
        }
    }
}
