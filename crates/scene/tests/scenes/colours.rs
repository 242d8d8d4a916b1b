//! Colours from a list, from orders and from drawings.

use muster::Lanes;
use muster_scene::Player;
use muster_shot::{AgentSample, Overlays};

use crate::recording::{Files, Recording, scene};

const MARCH: &str = r##"
duration = 6
group = [{ name = "a", kind = "formation", count = 90, at = [0, 0], colour = ["#000001", "#000002", "000003"] }]
[[order]]
group = "a"
go = { to = [40, 0] }
"##;

fn count(agents: &[AgentSample], colour: u32) -> usize {
    agents.iter().filter(|agent| agent.appearance.colour == colour).count()
}

#[test]
fn a_list_is_dealt_out_in_equal_shares_and_leaves_the_state_alone() {
    let frames = Recording::of(MARCH).frames;
    assert_eq!([1, 2, 3].map(|colour| count(&frames[0], colour)), [30; 3]);
    let hash = |text: &str| scene(text).unwrap().world().state_hash();
    assert_eq!(hash(MARCH), hash(&MARCH.replace("000003", "000004")));
}

#[test]
fn a_colour_changes_on_cue_without_a_change_of_the_motion() {
    let cue = "ripple = { from = [-30, 0], speed = 10 }\nset = { colour = '#FF0000' }";
    let text = format!("{MARCH}[[order]]\ngroup = 'a'\ntime = 1\n{cue}");
    let (plain, cued) = (Recording::of(MARCH).frames, Recording::of(&text));
    let reds: Vec<usize> = cued.frames.iter().map(|agents| count(agents, 0xFF_0000)).collect();
    assert!(reds.is_sorted() && reds.iter().any(|reds| (20..70).contains(reds)));
    assert_eq!([reds[30], reds[180]], [0, 90]);
    assert!(cued.info.palette.contains(&0xFF_0000));
    assert!(plain[180].iter().zip(&cued.frames[180]).all(|(a, b)| a.position == b.position));

    let scene = scene(&text).unwrap();
    let [mut first, mut second] =
        [(); 2].map(|()| Player::new(&scene, Lanes::Widest, Overlays::default()));
    (0..130).for_each(|_| first.advance().unwrap());
    second.restore(&first.snapshot()).unwrap();
    assert!(first.world().colours().any(|colour| colour.is_some()));
    assert!(first.world().colours().eq(second.world().colours()));
}

#[test]
fn members_take_the_colours_of_the_drawing_that_they_fill() {
    let flag = |[x, y, width, height]: [u32; 4]| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 80 60'>
            <rect x='10' y='10' width='60' height='40' fill='#0055A4'/>
            <rect x='{x}' y='{y}' width='{width}' height='{height}' fill='#EF4135'/></svg>"
        )
    };
    let (right, top) = (flag([50, 10, 20, 40]), flag([10, 10, 60, 10]));
    let text = "duration = 8
        group = [{ name = 'a', kind = 'formation', count = 300, at = [0, 0], colour = '#000001', colour_from_drawing = true, shape = { kind = 'svg', file = 'right.svg' } }]
        order = [
          { group = 'a', time = 2, form = { shape = { kind = 'svg', file = 'top.svg' } } },
          { group = 'a', time = 5.8, members = [0, 150], act = { action = 'fall' } },
          { group = 'a', time = 6, form = { shape = { kind = 'block' }, marching = true } },
        ]";
    let files = [
        ("scene.toml", text.as_bytes()),
        ("right.svg", right.as_bytes()),
        ("top.svg", top.as_bytes()),
    ];
    let frames = Recording::play(&Files(&files).scene(None).unwrap()).frames;
    // The red part is the right third of the flag, and then its top quarter.
    let half_width = (300.0 * 0.866 * 1.2 * 1.2 * 1.5_f64).sqrt() / 2.0;
    for (frame, axis, border) in [(30, 0, half_width / 3.0), (170, 1, half_width / 3.0)] {
        for agent in frames[frame].iter().filter(|it| (it.position[axis] - border).abs() > 0.5) {
            let expected = if agent.position[axis] > border { 0xEF_4135 } else { 0x00_55A4 };
            assert_eq!(agent.appearance.colour, expected, "{:?}", agent.position);
        }
    }
    assert!(frames[..180].iter().all(|agents| count(agents, 1) == 0));
    for (row, agent) in frames[240].iter().enumerate() {
        let has_fallen = [0, 150].contains(&row);
        let expected = if has_fallen { frames[170][row].appearance.colour } else { 1 };
        assert_eq!(agent.appearance.colour, expected);
    }
}
