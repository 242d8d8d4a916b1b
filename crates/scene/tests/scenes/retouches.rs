//! `[[retouch]]` changes those whom it names, and no one else.

use muster::Lanes;
use muster_scene::Player;
use muster_shot::{AgentSample, Overlays};

use crate::recording::{Recording, scene};

/// The frames fall between the steps, and the stream's members enter and leave.
const TOWN: &str = r#"
duration = 9
fps = 20
camera = [{ follow = "town" }]
group = [
  { name = "town", kind = "crowd", count = 60, at = [0, 0], scale = [0.9, 1.1] },
  { name = "stream", kind = "crowd", rate = 2, count = 9, area = { circle = { at = [0, 20], radius = 2 } } },
]
order = [
  { group = "town", go = { to = [30, 0] } },
  { group = "town", time = 5, share = 0.5, act = { action = "wave" } },
  { group = "stream", go = { to = [5, 20], leave = 1 } },
]
"#;
const RETOUCHES: &str = r##"
retouch = [
  { group = "town", members = [3], hide = true },
  { group = "town", members = [7, 8], offset = [2, -1], colour = "#00FF00" },
  { group = "town", members = 8, scale = 2 },
  { group = "town", members = [11], delay = 1.5 },
  { group = "stream", members = [1], delay = 2 },
]
"##;

fn find(agents: &[AgentSample], [group, member]: [u32; 2]) -> Option<AgentSample> {
    let is_it =
        |it: &&AgentSample| [it.appearance.home_group, it.appearance.member] == [group, member];
    agents.iter().find(is_it).copied()
}

#[test]
fn everyone_else_and_the_cameras_stay_bit_for_bit() {
    let rest = |text: &str| {
        let scene = scene(text).unwrap();
        let mut player = Player::new(&scene, Lanes::Widest, Overlays::default());
        let mut frames = Vec::new();
        while let Some(frame) = player.next_frame().unwrap() {
            assert!(frame.agents.is_sorted_by_key(|agent| agent.id));
            let others = frame.agents.iter().filter(|agent| {
                let whom = [agent.appearance.home_group, agent.appearance.member];
                !matches!(whom, [0, 3 | 7 | 8 | 11] | [1, 1])
            });
            frames.push(format!("{:?} {:?}", Vec::from_iter(others), frame.cameras));
        }
        (frames, player.world().state_hash())
    };
    assert!(rest(TOWN) == rest(&format!("{TOWN}{RETOUCHES}")));
    let drill = TOWN.replacen("crowd", "formation", 1);
    assert!(rest(&drill) == rest(&format!("{drill}{RETOUCHES}")));
}

#[test]
fn members_are_hidden_moved_recoloured_scaled_and_delayed() {
    let [plain, retouched] = ["", RETOUCHES].map(|it| Recording::of(&format!("{TOWN}{it}")).frames);
    for (index, agents) in retouched.iter().enumerate() {
        assert!(find(agents, [0, 3]).is_none());
        let [old, new] = [&plain[index], agents].map(|all| find(all, [0, 8]).unwrap());
        assert!((new.position[0] - old.position[0] - 2.0).abs() < 1e-9);
        assert!((new.position[1] - old.position[1] + 1.0).abs() < 1e-9);
        assert_eq!(
            (new.appearance.colour, new.appearance.size),
            (0xFF00, 2.0 * old.appearance.size)
        );
        let waiting = find(&plain[index.saturating_sub(30)], [0, 11]);
        let entering = index.checked_sub(40).and_then(|index| find(&plain[index], [1, 1]));
        for (whom, earlier) in [([0, 11], waiting), ([1, 1], entering)] {
            let late = find(agents, whom);
            assert_eq!(late.map(|it| it.action), earlier.map(|it| it.action), "frame {index}");
            let apart = |(a, b): (AgentSample, AgentSample)| (a.position[0] - b.position[0]).abs();
            assert!(late.zip(earlier).map_or(0.0, apart) < 1e-6, "frame {index}");
        }
    }
    let frames_with =
        |frames: &[Vec<AgentSample>]| frames.iter().flat_map(|it| find(it, [1, 1])).count();
    assert_eq!(frames_with(&retouched), frames_with(&plain));
}

#[test]
fn a_delay_and_an_action_go_on_from_a_snapshot() {
    let scene = scene(&format!("{TOWN}{RETOUCHES}")).unwrap();
    let [mut first, mut second] =
        [(); 2].map(|()| Player::new(&scene, Lanes::Widest, Overlays::default()));
    (0..112).for_each(|_| _ = first.next_frame().unwrap());
    second.restore(&first.snapshot()).unwrap();
    while let Some(frame) = first.next_frame().unwrap() {
        let other = second.next_frame().unwrap().unwrap();
        assert!(format!("{:?}", frame.agents) == format!("{:?}", other.agents));
    }
}

#[test]
fn a_retouch_of_no_one_is_refused() {
    for (keys, expected) in [
        ("group = 'twon'", "did you mean `town`?"),
        ("group = 'town', members = [60]", "give a number from 0 to 59"),
        ("group = 'town', delay = -1", "600"),
        ("group = 'town', colour = 'red'", "not a colour"),
    ] {
        let fault = scene(&format!("{TOWN}retouch = [{{ {keys} }}]")).unwrap_err().to_string();
        assert!(fault.contains(expected), "{fault}");
    }
}
