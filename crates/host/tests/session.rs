//! The shared layer, held against the engine's own interface.

use muster::{Area, Go, Ground, Group, Shape, World};
use muster_host::{Axes, Column, Error, Files, Session};
use serde_json::{Value, json};

fn try_call(session: &mut Session, method: &str, arguments: Value) -> Result<Value, Error> {
    let answer = session.call(method, &arguments.to_string(), &Files::default())?;
    Ok(serde_json::from_str(&answer).unwrap_or_default())
}

#[track_caller]
#[allow(clippy::unwrap_used)]
fn call(session: &mut Session, method: &str, arguments: Value) -> Value {
    try_call(session, method, arguments).unwrap()
}

fn field(axes: Axes) -> Result<Session, Error> {
    Session::new(r#"{"ground": {"size": [60, 40]}, "seed": 3}"#, axes, &Files::default())
}

fn load(text: &str) -> Result<Session, Error> {
    let mut files = Files::default();
    files.insert("scene.toml", text);
    Session::load("scene.toml", &files, None, Axes::ZUp)
}

fn final_hash(mut session: Session) -> Result<u64, Error> {
    while session.next_frame()? {}
    Ok(session.hash())
}

#[test]
fn under_any_axes_the_calls_make_the_engines_own_world() {
    let mut world = World::new(Ground::size(60.0, 40.0)).unwrap().with_seed(3);
    world.add_obstacle(Area::rectangle([0.0, 2.0], [6.0, 2.0], 30.0)).unwrap();
    let legion = Group::formation(Shape::wedge()).count(10).at([-9.0, 4.0]).facing(20.0);
    let legion = world.add_group(legion).unwrap();
    world.order(legion, Go::to([12.0, 0.0, 0.0]).via([[0.0, -6.0]])).unwrap();
    (0..90).for_each(|_| world.step(1.0 / 30.0));
    let ([x, y, z], heading) = (world.positions()[0], world.headings()[0]);

    for (axes, north, turn, first) in [
        (Axes::ZUp, 1, 1, [x, y, z]),
        (Axes::YUp, -1, 1, [x, z, -y]),
        (Axes::YUpLeft, 1, -1, [x, z, y]),
    ] {
        let session = &mut field(axes).unwrap();
        let area = json!({"at": [0.0, f64::from(2 * north)], "size": [6.0, 2.0], "angle": f64::from(30 * turn)});
        call(session, "add_obstacle", json!({"box": area}));
        let arguments = json!({"name": "legion", "kind": "formation", "shape": {"kind": "wedge"},
            "count": 10, "at": [-9, 4 * north], "facing": 20 * turn, "speed": null});
        call(session, "add_group", arguments);
        call(session, "path", json!({"from": [-9, 0], "to": [9, 0], "radius": 2}));
        let go = json!({"to": [12, 0, 0], "via": [[0, -6 * north]]});
        call(session, "order", json!({"who": "legion", "go": go}));
        (0..90).for_each(|_| session.step(None).unwrap());

        assert_eq!(session.hash(), world.state_hash(), "{axes:?}");
        assert_eq!(session.column(Column::Positions)[..3], first);
        assert_eq!(session.column(Column::Headings)[0], heading * f64::from(turn));
        assert_eq!(call(session, "obstacles", json!({}))[0]["box"], area);
    }
}

#[test]
fn every_sort_of_point_and_heading_follows_the_axes_but_a_shape_does_not() {
    let hash_under = |axes: Axes| {
        let ground = |x: f64, y: f64| axes.on_ground([x, y]);
        let space = |x: f64, y: f64| axes.outward([x, y, 0.0]);
        let corners = [[-30.0, -20.0], [30.0, -25.0], [5.0, 40.0]].map(|[x, y]| space(x, y));
        let [a, b, c] = corners;
        let triangle = if axes == Axes::YUpLeft { [a, c, b] } else { corners };
        let world = json!({"ground": {"triangles": [triangle]}}).to_string();
        let session = &mut Session::new(&world, axes, &Files::default()).unwrap();
        let shape = json!({"kind": "points", "points": [[0, 1], [2, 3], [4, 2]]});
        let legion = json!({"kind": "formation", "shape": shape, "at": ground(-9.0, -8.0)});
        let legion = call(session, "add_group", legion);
        call(session, "order", json!({"who": legion, "form": {"facing": axes.turn(70.0)}}));
        call(session, "add_link", json!({"ends": [space(9.0, -9.0), space(11.0, -7.0)]}));
        let polygon = [ground(1.0, 1.0), ground(6.0, 2.0), ground(2.0, 7.0)];
        call(session, "add_zone", json!({"polygon": polygon, "cost": 3}));
        let [x, other] = ground(4.0, 9.0);
        for (index, mut order) in (0..).zip([
            json!({"track": [[3, x, other]]}),
            json!({"steer": space(0.5, 1.0)}),
            json!({"patrol": {"points": polygon}}),
            json!({"wander": {"circle": {"at": ground(3.0, 6.0), "radius": 2}}}),
            json!({"go": {"along": polygon, "nearest": [ground(3.0, -4.0)]}}),
        ]) {
            let positions = [ground(2.0 * f64::from(index), -3.0)];
            order["who"] =
                call(session, "add_group", json!({"kind": "crowd", "positions": positions}));
            call(session, "order", order);
        }
        (0..30).for_each(|_| session.step(None).unwrap());
        session.hash()
    };
    let expected = hash_under(Axes::ZUp);
    assert_eq!([Axes::YUp, Axes::YUpLeft].map(hash_under), [expected; 2]);
}

#[test]
fn a_scene_as_json_plays_as_its_file_and_its_faults_name_their_key() {
    let of_json =
        |json: Value| Session::of_scene(&json.to_string(), &Files::default(), None, Axes::YUp);
    let mut scene = json!({
        "Duration": 2,
        "group": [{"name": "a", "kind": "CROWD", "count": 3, "at": [0, 4], "speed": null}],
        "order": [{"group": "a", "go": {"to": [5, 1]}}],
    });
    let file = "duration = 2\ngroup = [{ name = 'a', kind = 'crowd', count = 3, at = [0, 4] }]
        order = [{ group = 'a', go = { to = [5, 1] } }]";
    assert_eq!(final_hash(of_json(scene.clone()).unwrap()), final_hash(load(file).unwrap()));
    scene["order"][0]["go"]["to"] = json!("home");
    let error = of_json(scene).unwrap_err();
    assert!(error.cause.starts_with("`to`: ") && error.remedy.contains("`[x, y]`"), "{error}");
    assert_eq!((error.file, error.line), (None, None));
}

#[test]
fn a_frame_on_a_step_has_the_columns_of_the_world() {
    let mut files = Files::default();
    files.insert("a.toml", include_str!("../../../bindings/replay/everyone.toml"));
    for axes in [Axes::ZUp, Axes::YUp, Axes::YUpLeft] {
        let mut stepped = Session::load("a.toml", &files, None, axes).unwrap();
        let mut framed = stepped.clone();
        (0..20).for_each(|_| stepped.step(None).unwrap());
        (0..21).for_each(|_| assert!(framed.next_frame().unwrap()));
        for (column, name) in Column::ALL {
            let mut copy = vec![7.0];
            stepped.copy_column(column, &mut copy, |number| number);
            assert_eq!(copy.len(), stepped.count() * column.width(), "{name}");
            assert_eq!(stepped.column(column), copy, "{name}");
            let shown = framed.column(column);
            match column {
                Column::PreviousPositions => assert_eq!(shown, stepped.column(Column::Positions)),
                Column::Colours => assert!(shown.len() == copy.len() && !shown.contains(&-1.0)),
                _ => assert_eq!(shown, copy, "{name}"),
            }
        }
    }
}

#[test]
fn paths_follow_edits_and_closed_zones() {
    let session = &mut field(Axes::YUp).unwrap();
    let length = |session: &mut Session, group: Value| {
        call(session, "path", json!({"from": [-9, 0], "to": [9, 0], "group": group}))["length"]
            .as_f64()
    };
    let town = call(session, "add_group", json!({"kind": "crowd", "positions": [[-9, 0]]}));
    let strip = json!({"at": [0, 0], "size": [2, 50]});
    let wall = call(session, "add_obstacle", json!({"box": strip}));
    assert_eq!(length(session, Value::Null), None);
    call(session, "remove_obstacle", json!({"id": wall}));
    call(session, "add_zone", json!({"box": strip, "closed_to": [town]}));
    assert_eq!((length(session, Value::Null), length(session, town)), (Some(18.0), None));
}

#[test]
fn verbs_take_ids_and_events_tell_of_arrivals() {
    let session = &mut field(Axes::ZUp).unwrap();
    let first = call(session, "add_group", json!({"kind": "crowd", "positions": [[0, 0]]}));
    let second = call(session, "add_group", json!({"kind": "crowd", "positions": [[0, 5]]}));
    call(session, "order", json!({"who": second, "merge": {"into": first}}));
    assert_eq!(call(session, "members", json!({"group": first})), json!([0, 1]));
    call(session, "order", json!({"who": [1], "go": {"to": [2, 5]}}));
    let event = (0..200).find_map(|_| {
        session.step(None).unwrap();
        call(session, "events", json!({})).get(0).cloned()
    });
    assert_eq!(event.map(|it| json!([it["kind"], it["agent"]])), Some(json!(["arrived", 1])));
}

#[test]
fn a_refused_call_tells_why_and_changes_nothing() {
    let session = &mut field(Axes::YUp).unwrap();
    call(session, "add_group", json!({"kind": "crowd", "count": 2, "at": [0, 0]}));
    let before = session.hash();
    for (method, arguments, told) in [
        ("add_group", json!({"kind": "crowd", "cuont": 2}), "did you mean `count`"),
        ("add_group", json!({"kind": "crowd", "count": "two"}), "`count`"),
        ("add_obstacle", json!({"circle": {"at": [0, null], "radius": 1}}), "finite"),
        ("order", json!({"who": 7, "halt": true}), "group 7"),
        ("teleport", json!({"agent": 99, "to": [1, 1]}), "agent 99"),
        ("order", json!({"who": "nobody", "halt": true}), "`nobody`"),
        ("order", json!({"who": 0}), "no verb"),
        ("order", json!({"who": 0, "halt": true, "chase": 0}), "cannot go together"),
        ("order", json!({"who": 0, "go": {"to": [1, 2, 3, 4]}}), "`to`: a list of 4"),
        ("add_group", json!({"kind": "herd", "fears": [0, 9]}), "group 9"),
        ("add_group", json!({"kind": "crowd", "speed": [2, 1]}), "lower number first"),
        ("add_link", json!({"ends": [[0, 0], [1, 1]], "from": 2}), "only a scene"),
        ("remove_link", json!({"id": 5}), "link"),
        ("teleport", json!({"agent": 0, "to": [1, 1], "speed": 2}), "`speed`"),
        ("dance", json!({}), "`dance`"),
        ("groups", json!([1]), "object"),
    ] {
        let error = try_call(session, method, arguments).unwrap_err().to_string();
        assert!(error.contains(told), "{method}: {error}");
    }
    assert_eq!(session.hash(), before);
    assert_eq!(load("duration = 1\nfsp = 2").unwrap_err().line, Some(2));
}

const MARCH: &str = r#"
duration = 9
fps = 24
group = [{ name = "a", kind = "formation", count = 9, at = [0, 0] }]
obstacle = [{ name = "cart", circle = { at = [9, 3], radius = 1 } }]
edit = [{ time = 7, obstacle = "cart", circle = { at = [5, 3], radius = 1 } }]
order = [
  { group = "a", go = { to = [1, 0] } },
  { group = "a", go = { to = [4, 0] } },
  { group = "a", time = 6, go = { to = [9, 9] } },
  { group = "a", time = 2, set = { speed = 2 } },
]
"#;

#[test]
fn a_restored_scene_goes_on_with_its_orders() {
    let (mut original, mut other) = (load(MARCH).unwrap(), load(MARCH).unwrap());
    (0..50).for_each(|_| original.step(None).unwrap());
    other.restore(&original.snapshot()).unwrap();
    assert_eq!(other.column(Column::Positions), original.column(Column::Positions));
    assert_eq!(final_hash(other), final_hash(load(MARCH).unwrap()));
}

#[test]
fn a_run_carries_over_to_an_edited_scene_until_the_edit_matters() {
    let timed = "{ group = \"a\", time = 6,";
    for (old, new, kept) in [
        ("time = 6", "time = 4", 3.9..4.1),
        ("[9, 9]", "[9, -9]", 1.9..6.1),
        ("[5, 3]", "[5, 1]", 6.9..7.1),
        ("[4, 0]", "[4, 2]", 0.5..4.0),
        (timed, &format!("{{ group = \"a\", time = 5, halt = true }}, {timed}"), 4.9..5.1),
        (timed, &format!("{{ group = \"a\", halt = true }}, {timed}"), 0.5..6.0),
        ("time = 6, ", "", 0.5..6.0),
        ("count = 9", "count = 8", 0.0..0.01),
        ("duration = 9", "# Longer.\nduration = 10", 8.9..9.1),
    ] {
        let edited = load(&MARCH.replace(old, new)).unwrap();
        let latest = carried_over(load(MARCH).unwrap(), &edited);
        assert!(kept.contains(&latest.time()), "{new}: kept {} s", latest.time());
        assert_eq!(final_hash(latest), final_hash(edited), "{new}");
    }
}

#[test]
fn a_run_carries_over_until_a_group_enters_that_is_added_changed_or_removed() {
    let with = |group: &str, orders: &str| {
        let scene =
            MARCH.replace("time = 7", "time = 1").replace("0] }]", &format!("0] }}, {group}]"));
        load(&scene.replace("order = [", &format!("order = [{orders}"))).unwrap()
    };
    let order = r#"{ group = "b", go = { to = [-3, 8] } },"#;
    for kind in ["'formation'", "'crowd'", "'herd', radius = 0.6", "'flock', altitude = [4, 8]"] {
        let late = |at: f64, from: f64| {
            format!("{{ name = 'b', kind = {kind}, count = 6, at = [6, {at}], from = {from} }}")
        };
        for (old, new, kept) in [
            (with("", ""), with(&late(5.0, 4.0), order), 4.0),
            (with("", ""), with(&late(5.0, 60.0), ""), 9.0),
            (with(&late(5.0, 4.0), ""), with(&late(6.0, 5.0), order), 4.0),
            (with(&late(5.0, 3.0), order), with("", ""), 3.0),
        ] {
            let latest = carried_over(old, &new);
            assert!((latest.time() - kept).abs() < 0.1, "{kind}: kept {} s", latest.time());
            assert_eq!(final_hash(latest), final_hash(new), "{kind}, {kept} s");
        }
    }
}

/// The latest moment of a run that also is one of the edited scene.
#[allow(clippy::unwrap_used)]
fn carried_over(mut run: Session, edited: &Session) -> Session {
    let mut latest = edited.clone();
    while run.next_frame().unwrap() {
        latest = run.revised(edited).unwrap_or(latest);
    }
    latest
}
