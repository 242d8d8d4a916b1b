//! A fault names its file, quotes its line and gives a remedy.

use crate::recording::scene;

const SOUND: &str = r#"version = 1
duration = 1
[ground]
outline = [[-9, -9], [9, -9], [9, 9], [-9, 9]]
[[obstacle]]
circle = { at = [5, 5], radius = 1 }
[[group]]
name = "legion"
kind = "formation"
count = 9
area = { box = { at = [0, 0], size = [6, 6] } }
shape = { kind = "block", files = 3 }
speed = 1.5
[[order]]
group = "legion"
go = { to = [3, 0], facing = 0 }
"#;

#[test]
fn each_fault_is_shown_at_its_line_with_a_remedy() {
    assert!(scene(SOUND).is_ok());
    for (right, wrong, remedy) in [
        ("version = 1", "version = 2", "upgrade Muster"),
        ("duration = 1", "duration = -1", "from 0 to"),
        ("duration = 1", "duration = inf", "from 0 to"),
        ("duration = 1", "durration = 1", "did you mean `duration`?"),
        ("duration = 1", "duration = \"long\"", "write a number"),
        ("[9, -9], [9, 9]", "[9, 9], [9, -9]", "in order, once round"),
        ("radius = 1", "radius = nan", "from 0.001 to"),
        ("radius = 1", "raduis = 1", "did you mean `radius`?"),
        ("\"formation\"", "\"fromation\"", "did you mean `formation`?"),
        ("count = 9", "count = 90000000000", "from 0 to 4000000"),
        ("count = 9", "count = -9", "not negative"),
        ("size = [6, 6]", "size = [0.5, 0.5]", "enlarge the area"),
        ("\"block\"", "\"blok\"", "did you mean `block`?"),
        ("files = 3", "files = 0", "from 1 to"),
        ("speed = 1.5", "speed = 1e30", "from 0.01 to 100"),
        ("speed = 1.5", "sped = 1.5", "did you mean `speed`?"),
        ("group = \"legion\"", "group = \"legoin\"", "did you mean `legion`?"),
        ("to = [3, 0]", "to = [3]", "`[x, y]` or `[x, y, z]`"),
        ("to = [3, 0]", "to = [3e9, 0]", "from -100000 to 100000"),
        ("facing = 0", "facng = 0", "did you mean `facing`?"),
        ("group = \"legion\"", "recruit = 3", "use one of `"),
        ("\"block\"", "\"box\"", "use one of `"),
        ("go = {", "go = {{", "mend the line"),
    ] {
        let text = SOUND.replace(right, wrong);
        let (index, line) =
            text.lines().enumerate().find(|(_, line)| line.contains(wrong)).unwrap();
        let message = scene(&text).unwrap_err().to_string();
        for part in [&format!("scene.toml:{}:", index + 1), line, remedy] {
            assert!(message.contains(part), "{part} is missing from {message}");
        }
    }
}
