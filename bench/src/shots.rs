//! What the program adds to the engine's time, how fast it writes each format, and how its memory
//! grows with a shot's length.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use muster::Go;
use muster_scene::Scene;

use crate::BenchResult;

const AGENTS: usize = 10_000;
const GOAL: [f64; 2] = [200.0, 30.0];
const FPS: f64 = 30.0;
const FRAMES: [usize; 2] = [100, 1_000];
/// In formats that stream, the longer shot may use at most this multiple of the shorter shot's
/// memory.
const MAX_MEMORY_GROWTH: f64 = 1.1;
/// The file, further flags, and whether it streams.
const FORMATS: [(&str, &str, bool); 8] = [
    ("shot.csv", "", true),
    ("shot.parquet", "", true),
    ("shot.usda", "", true),
    ("shot.mp4", "", true),
    ("shot.mp4", "--above", true),
    ("shot.glb", "", false),
    ("shot.gif", "--above", false),
    ("shot.png", "", false),
];

struct ExportCost {
    /// CPU seconds, including the kernel's and ffmpeg's.
    time: f64,
    /// Peak memory in megabytes.
    memory: f64,
    /// The file's size in megabytes.
    size: f64,
}

fn scene(frames: usize) -> String {
    format!(
        r#"
        duration = {}
        camera = [{{ follow = "army", offset = [90, -110, 60] }}]
        obstacle = [{{ circle = {{ at = [70, 0], radius = 4 }} }}]
        group = [{{ name = "army", kind = "formation", count = {AGENTS}, at = [0, 0], looseness = 0.3 }}]
        order = [{{ group = "army", go = {{ to = {GOAL:?} }} }}]
        "#,
        (frames - 1) as f64 / FPS
    )
}

/// The summed peak memory of a process and its descendants, in megabytes.
fn peak_memory(process: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let mut total = line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0;
    for thread in fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        total += children.split_whitespace().filter_map(peak_memory).sum::<f64>();
    }
    Some(total)
}

/// The CPU seconds of this process, and of its finished children. Unlike wall time, these hardly
/// depend on other load.
fn cpu_seconds() -> BenchResult<[f64; 2]> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    // The 12th to 15th fields after the program's name hold the times, in hundredths of a second.
    let fields = stat.rsplit(')').next().unwrap_or("").split_whitespace().skip(11).take(4);
    let times = fields.map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let [user, kernel, child_user, child_kernel] = times[..] else {
        return Err("/proc/self/stat has too few fields".into());
    };
    Ok([(user + kernel) / 100.0, (child_user + child_kernel) / 100.0])
}

/// The CPU seconds to load the scene and step its world on one thread, with no player.
fn library_seconds(folder: &Path, frames: usize) -> BenchResult<f64> {
    fs::write(folder.join("scene.toml"), scene(frames))?;
    let before = cpu_seconds()?[0];
    let scene = Scene::load(folder.join("scene.toml"))?;
    let (mut world, step) = (scene.world().clone(), scene.step());
    world.order(scene.group("army").ok_or("the scene has no army")?, Go::to(GOAL))?;
    let steps = ((frames - 1) as f64 / FPS / step).round() as usize;
    muster_avoid::parallel::single_threaded(|| {
        for _ in 0..steps {
            world.step(step);
        }
    });
    Ok(cpu_seconds()?[0] - before)
}

fn measure_export(
    muster: &Path,
    folder: &Path,
    name: &str,
    flags: &str,
    frames: usize,
) -> BenchResult<ExportCost> {
    fs::write(folder.join("scene.toml"), scene(frames))?;
    let arguments = format!("run scene.toml --threads 1 -o {name} {flags}");
    let (mut command, before) = (Command::new(muster), cpu_seconds()?[1]);
    command.args(arguments.split_whitespace()).current_dir(folder);
    let (mut child, mut memory) =
        (command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?, 0.0);
    while child.try_wait()?.is_none() {
        memory = peak_memory(&child.id().to_string()).unwrap_or(0.0).max(memory);
        std::thread::sleep(Duration::from_millis(20));
    }
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let size = folder.join(name).metadata()?.len() as f64 / 1e6;
    fs::remove_file(folder.join(name))?;
    Ok(ExportCost { time: cpu_seconds()?[1] - before, memory, size })
}

pub fn print(folder: &Path) -> BenchResult<()> {
    let muster =
        std::path::absolute(std::env::var("MUSTER").map_err(|_| "run this through bench/run")?)?;
    fs::create_dir_all(folder)?;
    let last_alone = format!("--frames {}", FRAMES[1] - 1);
    let simulating = measure_export(&muster, folder, "shot.csv", &last_alone, FRAMES[1])?.time;
    println!("The simulation alone takes {simulating:.1} s.");
    let ratio = simulating / library_seconds(folder, FRAMES[1])?;
    println!("That is {ratio:.2} times the time of its world, stepped through the library.\n");
    println!("| format | MB | writing, s | million agent-frames a second | memory, MB | growth |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut have_grown = Vec::new();
    for (name, flags, streams) in FORMATS {
        let [short, long] =
            FRAMES.map(|frames| measure_export(&muster, folder, name, flags, frames));
        let (short, ExportCost { time, memory, size }) = (short?.memory, long?);
        let (writing, growth) = (time - simulating, memory / short);
        let rate = (AGENTS * FRAMES[1]) as f64 / writing / 1e6;
        let format = format!("`{}`", format!("{} {flags}", &name[4..]).trim());
        println!("| {format} | {size:.0} | {writing:.1} | {rate:.2} | {memory:.0} | {growth:.2} |");
        have_grown.extend((streams && growth > MAX_MEMORY_GROWTH).then_some(format));
    }
    match have_grown.is_empty() {
        true => Ok(()),
        false => Err(format!("memory grows with the shot for {}", have_grown.join(", ")).into()),
    }
}
