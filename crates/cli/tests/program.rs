//! Tests of the `muster` program, whose files are checked with independent readers.

#![allow(clippy::unwrap_used)]

use std::process::{Command, Output};

use tempfile::TempDir;

const SCENE: &str = r#"
duration = 2
fps = 12.5
obstacle = [{ circle = { at = [6, 0], radius = 1 } }]
group = [
  { name = 'the "first", 军团', kind = "formation", count = 9, at = [0, 0] },
  { name = "town", kind = "crowd", count = 1200, at = [0, 30] },
]
order = [
  { group = 'the "first", 军团', go = { to = [12, 0] } },
  { group = "town", go = { to = [9, 30] } },
]
"#;

struct TempProject(TempDir);

impl TempProject {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn muster(&self, arguments: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_muster"))
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    /// Runs the scene, and returns the bytes of the output file.
    fn export(&self, name: &str, flags: &str) -> Vec<u8> {
        let output = self.muster(format!("run scene.toml -o {name} {flags}").trim());
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        self.read(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn csv_has_a_row_for_each_agent_and_frame() {
    let bytes = TempProject::with(&[("scene.toml", SCENE)]).export("shot.csv", "");
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    let header: Vec<&str> = reader.headers().unwrap().iter().collect();
    assert_eq!(
        header.join(","),
        "frame,time,id,group,x,y,z,vx,vy,vz,heading,pitch,roll,state,phase,action,action_time"
    );
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 26 * 1209);
    let first: Vec<&str> = rows[0].iter().take(7).collect();
    assert_eq!(first, ["0", "0.000000", "0", "the \"first\", 军团", "1.2000", "-1.2000", "0.0000"]);
    assert_eq!([&rows[25 * 1209][1], &rows[25 * 1209][13]], ["2.000000", "walk"]);
}

#[test]
fn csv_depends_on_the_seed_but_not_on_threads_or_lanes() {
    let project = TempProject::with(&[("scene.toml", SCENE)]);
    let expected = project.export("a.csv", "--threads 1");
    for flags in ["--threads 2", "--threads 7", "--lanes 4", "--lanes 8", "--lanes 16"] {
        assert!(project.export("a.csv", flags) == expected, "{flags}");
    }
    assert!(project.export("a.csv", "--seed 9") != expected);
}

#[test]
fn the_picture_opens_and_each_overlay_shows() {
    let project = TempProject::with(&[("scene.toml", &SCENE.replace("1200", "12"))]);
    let flags = [
        "",
        "--show mesh",
        "--show routes",
        "--show slots",
        "--show cells",
        "--show springs",
        "--show",
    ];
    let pictures = flags.map(|flags| project.export("a.png", &format!("--width 600 {flags}")));
    for (k, bytes) in pictures.iter().enumerate() {
        assert_eq!(tiny_skia::Pixmap::decode_png(bytes).unwrap().width(), 600);
        assert!(!pictures[..k].contains(bytes), "{} adds nothing", flags[k]);
    }
}

#[test]
fn a_picture_from_above_shows_a_bodys_length() {
    let red_pixels = |length: f64| {
        let scene = format!(
            "duration = 1\nground = {{ size = [20, 20] }}
            group = [{{ name = 'a', kind = 'crowd', positions = [[0, 0]], radius = 1, length = {length}, colour = '#FF0000' }},
            {{ name = 'b', kind = 'crowd', positions = [[-8, -8], [8, 8]] }}]"
        );
        let bytes = TempProject::with(&[("scene.toml", &scene)]).export("a.png", "--width 800");
        let picture = tiny_skia::Pixmap::decode_png(&bytes).unwrap();
        picture.pixels().iter().filter(|it| it.red() > 250 && it.green() < 5).count() as f64
    };
    // The areas of a capsule and of a disc, each less its white dot.
    let disc = std::f64::consts::PI * (1.0 - 0.3 * 0.3);
    let ratio = red_pixels(6.0) / red_pixels(2.0);
    assert!((ratio / ((disc + 8.0) / disc) - 1.0).abs() < 0.15, "{ratio}");
}

#[test]
fn the_gif_plays_in_real_time() {
    let bytes = TempProject::with(&[("scene.toml", SCENE)]).export("a.gif", "--width 200");
    let frames: Vec<_> =
        gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames[0].width), (26, 200));
    assert_eq!(frames[..25].iter().map(|frame| frame.delay).sum::<u16>(), 200);
    assert!(frames[10].buffer.iter().any(|&index| Some(index) != frames[10].transparent));
}

#[test]
fn a_fault_in_the_input_has_status_2_and_leaves_the_files_alone() {
    let bad = SCENE.replace("count = 9", "cuont = 9");
    let project =
        TempProject::with(&[("scene.toml", SCENE), ("bad.toml", &bad), ("old.csv", "precious")]);
    for (arguments, message) in [
        ("run bad.toml -o old.csv", "did you mean `count`?"),
        ("check bad.toml", "bad.toml:6:"),
        ("check none.toml", "none.toml"),
        ("run scene.toml -o old.csv -o shot.doc", ".csv"),
        ("run scene.toml -o old.csv -o no/shot.csv", "folder does not exist"),
        ("run scene.toml -o old.csv --threads 0", "--threads"),
    ] {
        let output = project.muster(arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
    assert_eq!(
        (project.read("old.csv"), project.0.path().read_dir().unwrap().count()),
        (b"precious".to_vec(), 3)
    );
    assert!(project.muster("check scene.toml").status.success());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let project = TempProject::with(&[("scene.toml", SCENE), ("old.csv", "precious")]);
    let path = project.0.path().join("old.csv");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    let output = project.muster("run scene.toml -o old.csv");
    assert!(String::from_utf8_lossy(&output.stderr).contains("is read-only"), "{output:?}");
    assert_eq!((output.status.code(), project.read("old.csv")), (Some(2), b"precious".into()));
}

fn stdout_lines(output: &Output) -> Vec<String> {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect()
}

#[test]
fn path_on_a_tile_map_uses_columns_and_rows() {
    let map = "type octile\nheight 3\nwidth 5\nmap\n.@.@.\n.@.@.\n...@.\n";
    let queries = "version 1\n0\tmy a.map\t5\t3\t0\t0\t2\t0\t6\n0\ta.map\t5\t3\t0\t0\t4\t0\t0\n\n";
    let project = TempProject::with(&[
        ("a.map", map),
        ("a.scen", queries),
        ("a.csv", "goal_x,goal_y,start_x,start_y\n2,0,0,0"),
    ]);
    for (method, length) in
        [("bfs", "6.00000"), ("astar", "6.00000"), ("shortest", "5.23607"), ("funnel", "5.23607")]
    {
        let ask = |what: &str| {
            stdout_lines(
                &project.muster(&format!("path a.map --radius 0 --method {method} {what}")),
            )
        };
        assert_eq!(
            (ask("--queries a.scen"), ask("--queries a.csv")),
            (vec![length.into(), "none".into()], vec![length.into()])
        );
        let route = ask(&format!("--from 0,0 --to 2,0 -o {method}.png"));
        assert!(
            route[..2] == [length, "0,0"]
                && route.contains(&"1,2".into())
                && route.last().unwrap() == "2,0"
        );
    }
    assert!(
        tiny_skia::Pixmap::decode_png(&project.read("bfs.png")).is_ok()
            && project.read("bfs.png") != project.read("funnel.png")
    );
}

#[test]
fn a_baked_level_gives_the_same_routes_as_its_source() {
    let project = TempProject::with(&[
        ("keep.obj", include_str!("../../../scenes/levels/keep.obj")),
        ("scene.toml", SCENE),
    ]);
    stdout_lines(&project.muster("bake keep.obj --up z -o keep.navmesh -o mesh.obj -o mesh.png"));
    let route = |input: &str| {
        stdout_lines(
            &project.muster(&format!("path {input} --up z --from -20,12,0 --to -20,12,3.6")),
        )
    };
    assert_eq!(route("keep.navmesh"), route("keep.obj"));
    assert!(
        (67.0..68.5).contains(&route("keep.obj")[0].parse::<f64>().unwrap()),
        "{:?}",
        route("keep.obj")
    );
    let mesh = String::from_utf8(project.read("mesh.obj")).unwrap();
    assert!(
        mesh.lines().any(|line| line.starts_with("v ") && line.ends_with(" 3.6000"))
            && mesh.contains("\nf ")
    );
    for arguments in [
        "bake keep.obj --up z -o keep.obj",
        "bake scene.toml -o a.navmesh",
        "path scene.toml --from 0,0 --to 1,1 --method bfs",
    ] {
        assert_eq!(project.muster(arguments).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn each_template_runs_to_its_goal_without_a_warning() {
    let project = TempProject::with(&[]);
    let templates = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/templates")).unwrap();
    for path in templates.map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        stdout_lines(&project.muster(&format!("new {name} --template {name}")));
        assert_eq!(project.read(&format!("{name}.toml")), std::fs::read(&path).unwrap());
        let output = project.muster(&format!("run {name}.toml -o a.csv --fps 1 --report a.json"));
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let report: serde_json::Value = serde_json::from_slice(&project.read("a.json")).unwrap();
        let groups = report["groups"].as_array().unwrap();
        assert!(groups.iter().all(|group| group["blocked"] == 0), "{report}");
        assert_eq!(groups[0]["arrived"], groups[0]["agents"], "{report}");
    }
}

#[test]
fn the_summary_says_what_each_group_is_doing_now() {
    let scene = "duration = 12
group = [
  { name = 'a', kind = 'formation', count = 9, at = [0, 0] },
  { name = 'b', kind = 'crowd', count = 2, at = [0, 20] },
  { name = 'c', kind = 'crowd', count = 3, at = [0, 40] },
]
order = [
  { group = 'a', go = { to = [3, 0] } },
  { group = 'a', time = 8, go = { to = [200, 0] } },
  { group = 'b', patrol = { points = [[0, 20], [9, 20]] } },
]";
    let project = TempProject::with(&[("scene.toml", scene)]);
    let lines = stdout_lines(&project.muster("run scene.toml -o a.csv"));
    assert_eq!(lines[..3], ["a: 9 on the way", "b: 2 patrolling", "c: 3 idle"]);
}

#[test]
fn the_report_lists_agents_blocked_by_a_cart_or_a_fence() {
    let scene = r#"
        duration = 40
        ground = { size = [30, 2] }
        obstacle = [{ box = { at = [10, 0], size = [1, 4] } }]
        group = [
          { name = "cart", kind = "crowd", positions = [[0, 0]], radius = 0.8, yields = false },
          { name = "walker", kind = "crowd", positions = [[-5, 0]] },
          { name = "sheep", kind = "herd", positions = [[5, 0]] },
        ]
        order = [{ group = "walker", go = { to = [3, 0] } }, { group = "sheep", go = { to = [14, 0] } }]
    "#;
    let project = TempProject::with(&[("lane.toml", scene)]);
    stdout_lines(&project.muster("run lane.toml -o a.csv --fps 1 --report a.json"));
    let report: serde_json::Value = serde_json::from_slice(&project.read("a.json")).unwrap();
    let groups = report["blocked"].as_array().unwrap().iter().map(|agent| &agent["group"]);
    assert_eq!(groups.collect::<Vec<_>>(), ["walker", "sheep"], "{report}");
}

#[test]
fn new_never_overwrites_a_file() {
    let project = TempProject::with(&[]);
    stdout_lines(&project.muster("new"));
    let first = project.read("scene.toml");
    for arguments in ["new -t herd", "new scene", "new none/a.toml", "new a.toml -t zoo"] {
        assert_eq!(project.muster(arguments).status.code(), Some(2), "{arguments}");
    }
    assert_eq!(
        (project.read("scene.toml"), project.0.path().read_dir().unwrap().count()),
        (first, 1)
    );
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_and_choices() {
    let project = TempProject::with(&[]);
    std::fs::write(project.0.path().join("script"), project.muster("completions bash").stdout)
        .unwrap();
    for (typed, completion) in [("muster ch", "check"), ("muster new --template fl", "flock")] {
        let script = format!(
            "source ./script; COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _muster muster ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}
            echo ${{COMPREPLY[@]}}"
        );
        let bash = Command::new("bash").args(["-c", &script]).current_dir(&project.0).output();
        assert_eq!(stdout_lines(&bash.unwrap()), [completion]);
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(
            stdout_lines(&project.muster(&format!("completions {shell}")))
                .concat()
                .contains("template")
        );
    }
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let (project, manual) = (TempProject::with(&[]), include_str!("../../../docs/program.md"));
    let help = stdout_lines(&project.muster("--help"));
    let listed = help.iter().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        assert!(manual.contains(&format!("`muster {command}")), "{command}");
        let help = stdout_lines(&project.muster(&format!("{command} -h"))).join(" ");
        let flags = help.split_whitespace().filter(|word| word.starts_with("--"));
        for flag in flags.filter(|&flag| flag != "--help" && flag != "--output") {
            assert!(manual.contains(flag), "{command} {flag}");
        }
    }
}
