//! The cost of a step from each language, through the programs in `bindings/replay`.

use std::path::Path;
use std::process::Command;

use crate::BenchResult;

const LANGUAGES: [(&str, &str); 5] = [
    ("rust", "Rust"),
    ("c", "C"),
    ("csharp", "C#"),
    ("python", "Python"),
    ("javascript", "WebAssembly in Node"),
];
const WARM_UP_STEPS: usize = 20;
const TIMED_STEPS: usize = 60;
const RUNS: usize = 9;

/// 10,000 agents: a crowd and a formation that pass a hill.
const SCENE: &str = r#"
duration = 10
obstacle = [{ circle = { at = [0, 0], radius = 6 } }]
group = [
  { name = "town", kind = "crowd", count = 5000, area.box = { at = [-45, 0], size = [70, 100] } },
  { name = "legion", kind = "formation", count = 5000, at = [60, 0], facing = 180 },
]
order = [{ group = "town", go.to = [150, 0] }, { group = "legion", go.to = [-150, 0] }]
"#;

pub fn print(installed: &Path) -> BenchResult<()> {
    let scene = installed.join("scene.toml");
    std::fs::write(&scene, SCENE)?;
    let (mut quickest, mut first_hash) = ([[f64::INFINITY; TIMED_STEPS]; LANGUAGES.len()], None);
    for _ in 0..RUNS {
        for ((program, _), quickest) in LANGUAGES.iter().zip(&mut quickest) {
            let (seconds, hash) = replay(&installed.join("replay").join(program), &scene)?;
            if *first_hash.get_or_insert_with(|| hash.clone()) != hash {
                return Err(format!("{program} ends with another hash").into());
            }
            quickest
                .iter_mut()
                .zip(&seconds[WARM_UP_STEPS..])
                .for_each(|(best, &new)| *best = best.min(new));
        }
    }
    let means = quickest.map(|seconds| seconds.iter().sum::<f64>() / TIMED_STEPS as f64);
    println!("| from | ms a step | times Rust's |\n|---|--:|--:|");
    for ((_, name), mean) in LANGUAGES.iter().zip(means) {
        println!("| {name} | {:.2} | {:.2} |", 1e3 * mean, mean / means[0]);
    }
    Ok(())
}

fn replay(program: &Path, scene: &Path) -> BenchResult<(Vec<f64>, String)> {
    let mut command = Command::new(program);
    command.arg(scene).arg((WARM_UP_STEPS + TIMED_STEPS).to_string()).env("RAYON_NUM_THREADS", "1");
    let output = command.output()?;
    let text = String::from_utf8(output.stdout)?;
    let (seconds, hash) = (text.trim_end().rsplit_once('\n').filter(|_| output.status.success()))
        .ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok((seconds.lines().map(str::parse).collect::<Result<_, _>>()?, hash.to_owned()))
}
