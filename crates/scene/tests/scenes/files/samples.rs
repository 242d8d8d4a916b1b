//! Small scenes that have every table of the format between them, and one file of each kind.

use std::io::Cursor;
use std::sync::LazyLock;

use base64::Engine;
use muster_scene::{Fault, Scene};

use crate::recording::Files;

const THREE_GROUPS: &str = "group = [
    { name = 'a', kind = 'formation', count = 4, at = [0, 0] },
    { name = 'b', kind = 'herd', positions = [[6, 0]] },
    { name = 'c', kind = 'crowd', positions = [[0, 6]] },
]";
const GROUNDS: &[&str] = &[
    "version = 1\nfps = 10\nground = { size = [9, 9] }",
    "ground = { outline = [[0, 0], [9, 0], [0, 9]], ceiling = 5 }",
    "ground = { map = 'one.map', tile = 2 }",
    "ground = { level = 'a.obj', leave_out = ['roof'] }",
    "obstacle = [{ name = 'o', circle = { at = [0, 0], radius = 1 } }]
     edit = [{ time = 0.1, obstacle = 'o', box = { at = [1, 0], size = [1, 2], angle = 9 } }]",
    "zone = [{ polygon = [[0, 0], [1, 0], [0, 1]], cost = 2 }]",
    "link = [{ ends = [[0, 0], [3, 0]] }]",
];
/// Each ground has a mesh of several polygons, which `WALKER` crosses.
const GROUNDS_WITH_PATHS: &[&str] = &[
    "ground = { level = 'a.obj' }",
    "obstacle = [{ box = { at = [3, -3], size = [1, 1] } }]
     zone = [{ box = { at = [6, 6], size = [1, 1] }, cost = 3 }]
     link = [{ ends = [[8, 0], [9, 3]] }]",
];
pub const WALKER: &str = "group = [{ name = 'a', kind = 'crowd', positions = [[1, -5]] }]
order = [{ group = 'a', go = { to = [5, -1] } }]";
const GROUPS: &[&str] = &[
    "kind = 'crowd', count = 2, area = { circle = { at = [0, 0], radius = 3 } }, rate = 9",
    "kind = 'flock', count = 2, at = [0, 0], cohesion = { weight = 2 }, model = { size = 1 }",
    "kind = 'flock', count = 2, at = [0, 0], altitude = [3, 9], model = [{ figure = 'bird' }]",
    "kind = 'crowd', positions = 'a.csv', model = { usd = { file = 'a.usd' } }, colour = '#102030'",
    "kind = 'crowd', count = 1, at = [0, 0], length = 2, model = { rider = { size = 1 } }",
];
const SHAPES: &[&str] = &[
    "kind = 'block', files = 2",
    "kind = 'wedge'",
    "kind = 'ring'",
    "kind = 'line'",
    "kind = 'column'",
    "kind = 'disc'",
    "kind = 'square'",
    "kind = 'points', points = [[0, 0], [1, 0], [2, 0], [3, 0]]",
    "kind = 'outline', outline = [[0, 0], [9, 0], [0, 9]]",
    "kind = 'text', text = 'L'",
    "kind = 'svg', file = 'a.svg'",
    "kind = 'image', file = 'a.png'",
];
const ORDERS: &[&str] = &[
    "group = 'c', go = { to = [3, 3], via = [[1, 5]] }, speed = 2",
    "group = 'c', go = { along = 'a.csv', width = 2 }, time = 0.1",
    "group = 'c', track = [[0, 0, 6], [1, 1, 6]]",
    "group = 'c', patrol = { points = [[0, 6], [3, 6]] }",
    "group = 'c', wander = { box = { at = [0, 6], size = [3, 3] } }",
    "group = 'c', follow = { group = 'a' }",
    "group = 'c', chase = 'b'",
    "group = 'c', drive = { herd = 'b', into = { circle = { at = [9, 9], radius = 3 } } }",
    "group = 'a', role = { count = 1, part = 'front' }",
    "group = 'a', split = { into = 'd', count = 1, part = 'rear' }",
    "group = 'c', merge = { into = 'a' }",
    "group = 'b', set = { speed = [1, 2], fears = ['c'] }",
    "group = 'c', act = { action = 'wave' }, ripple = { from = [0, 0], speed = 9 }",
    "group = 'a', fight = { group = 'c', losses = 0.1 }",
    "group = 'c', flee = { from = 'a' }, when = { near = 'a', distance = 9 }",
    "group = 'a', halt = true",
    "group = 'a', wait = 1",
];
const CAMERAS: &str = "camera = [
    { follow = 'a' },
    { at = [9, 9], look_at = [0, 0] },
    { look_at = 'a', keys = [{ time = 0, at = [9, 9] }, { time = 0.1, at = [5, 9] }] },
]
retouch = [{ group = 'a', members = [1], delay = 0.1 }]";

/// Scenes that keep much in their caches after this many steps.
pub const BUSY_MOMENTS: &[(u32, &str)] = &[
    (
        100,
        "obstacle = [{ box = { at = [6, 6], size = [1, 10] } }, { box = { at = [6, -6], size = [1, 10] } }]
        group = [{ name = 'a', kind = 'formation', count = 9, at = [0, 0], speed = 2 }]
        order = [{ group = 'a', go = { to = [20, 0], via = [[12, 0]] } }]",
    ),
    (
        60,
        "group = [
            { name = 'a', kind = 'formation', count = 4, at = [-5, 0] },
            { name = 'b', kind = 'formation', count = 4, at = [0, -5], facing = 90 },
            { name = 'c', kind = 'formation', count = 4, at = [9, 0], facing = 180 },
            { name = 'd', kind = 'formation', count = 2, at = [-9, 5] },
            { name = 'e', kind = 'crowd', positions = [[-2, 0]] },
        ]
        order = [
            { group = 'a', go = { to = [15, 0] } },
            { group = 'b', patrol = { points = [[0, 9], [9, 9], [0, -5]] } },
            { group = 'c', go = { to = [-15, 0] } },
            { group = 'd', follow = { group = 'a' } },
        ]",
    ),
    (
        4,
        "group = [{ name = 'a', kind = 'formation', count = 130, at = [0, 0] }]
        order = [{ group = 'a', time = 0.1, form = { shape = { kind = 'ring' } } }]",
    ),
    (
        5,
        "group = [{ name = 'a', kind = 'formation', count = 2, at = [0, 0] }]
        order = [{ group = 'a', time = 0.1, form = { shape = { kind = 'svg', file = 'a.svg' } } }]",
    ),
    (
        20,
        "obstacle = [{ box = { at = [9, 0], size = [1, 30] }, height = 30 }]
        group = [
            { name = 'a', kind = 'flock', count = 3, at = [0, 0], altitude = [3, 9] },
            { name = 'b', kind = 'flock', count = 2, at = [0, 5] },
            { name = 'c', kind = 'herd', count = 2, at = [0, -5], fears = ['d'] },
            { name = 'd', kind = 'crowd', positions = [[0, -7], [3, -9]] },
        ]
        order = [
            { group = 'a', go = { to = [20, 0, 5] } },
            { group = 'b', track = [[0, 0, 5], [9, -9, 5]] },
            { group = 'c', patrol = { points = [[0, -5], [20, -5]] } },
            { group = 'd', chase = 'c' },
        ]",
    ),
    (
        50,
        "ground = { size = [20, 6] }
        obstacle = [{ box = { at = [0, 0], size = [3, 9] } }]
        link = [{ ends = [[-2, 0], [2, 0]] }]
        group = [
            { name = 'a', kind = 'crowd', positions = [[-3, 0], [-3, 1], [-3, -1], [-4, 0]] },
            { name = 'b', kind = 'crowd', positions = [[5, 0], [7, 0]], tiles = true },
        ]
        order = [{ group = 'a', go = { to = [6, 0] } }, { group = 'b', go = { to = [-6, 2] } }]",
    ),
];

pub const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@.@.\n.@.@.\n...@.\n";
pub const SCEN: &str = "version 1\n0\ta.map\t5\t3\t0\t0\t2\t1\t6.5\n";
pub const TABLE: &str = "name,time,x,y\nRené,0,1.5,-2.25\n\"B, b\",1.5,4,3\n";
/// An L of 6 by 6 whose first corner does not see all others, and a roof.
pub const OBJ: &str = "o floor\nv 6 0 0\nv 0 0 0\nv 0 0 6\nv 2.5 0 6\nv 2.5 0 2.5\nv 6 0 2.5
vn 0 1 0\nf 1//1 2//1 3//1 4//1 5//1 6//1\ng roof\nv 0 3 0\nv 0 3 1\nv 1 3 0\nf -3 -2 -1\n";
pub const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 2">
<title>Café</title><g transform="translate(1 0)"><path d="M0 0 L8 0 Q4 1 0 2 Z"/></g></svg>"#;

pub fn scenes() -> Vec<String> {
    let groups = GROUPS.iter().map(|keys| format!("group = [{{ name = 'a', {keys} }}]"));
    let forms = SHAPES.iter().map(|keys| format!("group = 'a', form = {{ shape = {{ {keys} }} }}"));
    let orders = ORDERS.iter().map(|&keys| keys.to_owned()).chain(forms);
    let directed = orders.map(|keys| format!("order = [{{ {keys} }}]")).chain([CAMERAS.into()]);
    let all = GROUNDS.iter().map(|&ground| ground.into()).chain(groups);
    let all = all.chain(GROUNDS_WITH_PATHS.iter().map(|ground| format!("{ground}\n{WALKER}")));
    let all = all.chain(directed.map(|rest| format!("{THREE_GROUPS}\n{rest}")));
    all.map(|keys: String| format!("duration = 0.2\n{keys}\n")).collect()
}

/// A skinned square of 4 by 4 that rises by 1, with a clip.
pub fn gltf() -> String {
    let numbers = [
        [-2.0_f32, 0.0, -2.0, -2.0, 0.0, 2.0, 2.0, 1.0, 2.0, 2.0, 1.0, -2.0].as_slice(),
        &[0.0, 0.1],
        &[1.0, 0.0, 0.0, 0.0].repeat(4),
    ];
    let mut data: Vec<u8> = numbers.concat().into_iter().flat_map(f32::to_le_bytes).collect();
    data.extend([0; 16].iter().chain(&[0, 1, 2, 0, 2, 3]));
    let data = base64::prelude::BASE64_STANDARD.encode(data);
    format!(
        r#"{{"asset":{{"version":"2.0","copyright":"René"}},"scenes":[{{"nodes":[0]}}],
"nodes":[{{"translation":[0,2,0],"children":[1]}},{{"mesh":0,"skin":0,"rotation":[0,0,0,1]}}],
"skins":[{{"joints":[0]}}],"materials":[{{"name":"cloth"}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"WEIGHTS_0":3,"JOINTS_0":4}},"indices":5,"material":0}}]}}],
"animations":[{{"name":"walk","samplers":[{{"input":1,"output":2}}],
"channels":[{{"sampler":0,"target":{{"node":0,"path":"translation"}}}}]}}],
"bufferViews":[{{"buffer":0,"byteLength":142}}],"accessors":[
{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}},
{{"bufferView":0,"byteOffset":48,"componentType":5126,"count":2,"type":"SCALAR"}},
{{"bufferView":0,"componentType":5126,"count":2,"type":"VEC3"}},
{{"bufferView":0,"byteOffset":56,"componentType":5126,"count":4,"type":"VEC4"}},
{{"bufferView":0,"byteOffset":120,"componentType":5121,"count":4,"type":"VEC4"}},
{{"bufferView":0,"byteOffset":136,"componentType":5121,"count":6,"type":"SCALAR"}}],
"buffers":[{{"byteLength":142,"uri":"data:application/octet-stream;base64,{data}"}}]}}"#
    )
}

/// 16 by 16, and dark but for its top right quarter.
pub fn picture(format: image::ImageFormat) -> Vec<u8> {
    let shade = |x, y| [if x >= 8 && y < 8 { 255 } else { 40 }].into();
    let mut bytes = Vec::new();
    image::GrayImage::from_fn(16, 16, shade)
        .write_to(&mut Cursor::new(&mut bytes), format)
        .unwrap();
    bytes
}

/// Reads one of the scenes, changed or not.
pub fn read(scene: &[u8]) -> Result<Scene, Fault> {
    static PNG: LazyLock<Vec<u8>> = LazyLock::new(|| picture(image::ImageFormat::Png));
    Files(&[
        ("scene.toml", scene),
        ("one.map", b"type octile\nheight 1\nwidth 1\nmap\n."),
        ("a.obj", OBJ.as_bytes()),
        ("a.csv", TABLE.as_bytes()),
        ("a.svg", SVG.as_bytes()),
        ("a.png", &PNG),
        ("a.usd", b""),
    ])
    .scene(None)
}
