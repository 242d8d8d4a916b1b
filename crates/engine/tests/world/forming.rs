use muster::{
    Area, EventKind, Form, Go, Ground, Group, GroupId, Order, Part, Recovery, Settings, Shape,
    World,
};
use muster_geom::{Bounds, DVec2, dvec2};

use crate::{at, plain, run, watch};

fn formed(world: &mut World, shape: Shape, count: usize) -> GroupId {
    world.add_group(Group::formation(shape).count(count).at([0.0, 0.0])).unwrap()
}

fn points(world: &World, group: GroupId) -> Vec<DVec2> {
    world.members(group).unwrap().into_iter().map(|member| at(world, member)).collect()
}

fn start_of(shape: Shape, count: usize) -> Vec<DVec2> {
    let mut world = plain();
    let group = formed(&mut world, shape, count);
    points(&world, group)
}

/// The least and the greatest distance from a point to its nearest other.
fn gaps(points: &[DVec2]) -> [f64; 2] {
    let nearest = |&point: &DVec2| {
        points
            .iter()
            .filter(|&&other| other != point)
            .map(|other| other.distance(point))
            .fold(f64::MAX, f64::min)
    };
    points
        .iter()
        .map(nearest)
        .fold([f64::MAX, 0.0], |[least, most], gap| [least.min(gap), most.max(gap)])
}

fn size(points: &[DVec2]) -> [f64; 2] {
    (Bounds::of(points.iter().copied()).size() / 1.2).round().into()
}

#[test]
fn ranked_shapes_have_their_sizes_for_any_count() {
    assert_eq!(
        [size(&start_of(Shape::line(2), 40)), size(&start_of(Shape::column(4), 40))],
        [[1.0, 19.0], [9.0, 3.0]]
    );
    assert!(
        start_of(Shape::square(2), 64)
            .iter()
            .all(|point| (4.1..5.5).contains(&point.abs().max_element()))
    );
    assert!(start_of(Shape::disc(), 61).iter().all(|point| point.length() < 4.81));
    for (shape, count) in (2..70).flat_map(|count| {
        [Shape::disc(), Shape::square(1), Shape::square(3)].map(|shape| (shape, count))
    }) {
        let points = start_of(shape.clone(), count);
        assert!(points.len() == count && gaps(&points)[0] > 1.0, "{count} in {shape:?}");
    }
}

#[test]
fn holes_and_separate_parts_are_filled_evenly() {
    let square = |half: f64| Bounds::of([DVec2::ZERO]).grown(half).corners();
    let frame = start_of(Shape::outline_with_holes(square(10.0), [square(5.0)]), 200);
    let [least, most] = gaps(&frame);
    assert!(
        frame.iter().all(|point| (5.3..9.7).contains(&point.abs().max_element()))
            && least > 0.95
            && most < 1.5,
        "{least} to {most}"
    );
    let islands = start_of(
        Shape::image(50, 20, |column, row| column >= 30 || (column < 10 && row < 10)),
        150,
    );
    let top_left = islands
        .iter()
        .filter(|point| point.x < 0.0)
        .inspect(|point| assert!(point.y > 0.0))
        .count();
    assert!((28..=32).contains(&top_left) && gaps(&islands)[0] > 0.9, "{top_left}");
    let letter = start_of(Shape::text("L"), 120);
    assert!(letter.iter().all(|point| point.x < 0.5 || point.y < -2.0), "its top right is empty");
    assert!(
        plain()
            .add_group(Group::formation(Shape::text("军")).count(9).at([0.0, 0.0]))
            .unwrap_err()
            .to_string()
            .contains("name a `font`")
    );
}

#[test]
fn a_change_ends_on_the_beat_or_tells_the_least_time() {
    let change = |seconds: f64| {
        let mut world = plain();
        let group = formed(&mut world, Shape::block(8), 64);
        world
            .order(group, Form::new().shape(Shape::line(2)).facing(180.0).duration(seconds))
            .unwrap();
        let mut stops = [0.0; 64];
        let events = watch(&mut world, 22.0, |world| {
            assert!(gaps(&points(world, group))[0] > 0.75);
            (0..64)
                .filter(|&k| DVec2::from_slice(&world.velocities()[k]).length() > 0.03)
                .for_each(|k| stops[k] = world.time());
        });
        assert_eq!(size(&points(&world, group)), [1.0, 31.0]);
        (
            stops,
            events
                .iter()
                .find(|event| event.kind == EventKind::Late)
                .and_then(|event| event.seconds),
        )
    };
    let (stops, late) = change(20.0);
    assert!(
        late.is_none()
            && stops.iter().filter(|stop| (19.0..20.1).contains(*stop)).count() >= 60
            && stops.iter().all(|&stop| stop < 20.1),
        "{stops:?}"
    );
    let least = change(2.0).1.unwrap();
    assert!(change(least + 0.01).1.is_none() && change(least - 0.2).1.is_some());
}

#[test]
fn looseness_turns_a_parade_into_a_mob() {
    let mut world = plain();
    let group = formed(&mut world, Shape::block(10), 100);
    world.order(group, Settings::new().looseness(1.0)).unwrap();
    run(&mut world, 8.0);
    let [least, most] = gaps(&points(&world, group));
    assert!(least > 0.65 && most > 1.6 * least, "{least} to {most}");
    assert!(world.headings().iter().any(|heading| heading.abs() > 20.0));
}

#[test]
fn officers_keep_to_their_part_in_any_shape() {
    let mut world = plain();
    let group = formed(&mut world, Shape::block(6), 36);
    let officers = world.members(group).unwrap()[14..16].to_vec();
    world.order(&officers, Order::role(Some(Part::Rear))).unwrap();
    for shape in [Shape::block(6), Shape::column(2)] {
        world.order(group, Form::new().shape(shape)).unwrap();
        run(&mut world, 25.0);
        let rear = Bounds::of(points(&world, group)).min.x;
        assert!(officers.iter().all(|&officer| at(&world, officer).x < rear + 0.1));
    }
}

#[test]
fn a_group_splits_and_merges_and_keeps_its_slowest_pace() {
    let mut world = plain();
    let group = formed(&mut world, Shape::block(4), 32);
    let wing = world.add_group_like(group).unwrap();
    world.order(group, Order::split(wing, 8, Part::Front)).unwrap();
    assert_eq!(world.members(wing).unwrap(), world.ids()[..8]);
    world.order(wing, Settings::new().speed(0.5)).unwrap();
    world.order(wing, Order::merge(group)).unwrap();
    world.order(group, Go::to([100.0, 0.0])).unwrap();
    run(&mut world, 15.0);
    assert!(world.velocities().iter().all(|velocity| (velocity[0] - 0.5).abs() < 0.01));
    assert_eq!((size(&points(&world, group)), world.members(wing).unwrap().len()), ([7.0, 3.0], 0));
}

#[test]
fn slots_in_a_wall_give_way_to_the_nearest_free_ones() {
    let mut world = World::new(Ground::size(80.0, 40.0)).unwrap();
    world.add_obstacle(Area::rectangle([23.0, 0.0], [1.0, 30.0], 0.0)).unwrap();
    let group = formed(&mut world, Shape::block(10), 100);
    world.order(group, Go::to([20.0, 0.0]).facing(0.0)).unwrap();
    run(&mut world, 40.0);
    let points = points(&world, group);
    assert!(
        world.is_done(group).unwrap()
            && points
                .iter()
                .all(|point| point.x < 22.21 && point.distance(dvec2(20.0, 0.0)) < 10.5)
    );
    assert!(gaps(&points).iter().all(|gap| (gap - 1.2).abs() < 0.1), "{:?}", gaps(&points));
}

#[test]
fn it_halts_in_a_gate_resumes_and_plans_again_when_the_ground_changes() {
    let mut world = World::new(Ground::size(120.0, 40.0)).unwrap();
    for y in [-11.0, 11.0] {
        world.add_obstacle(Area::rectangle([20.0, y], [1.0, 18.0], 0.0)).unwrap();
    }
    let group = formed(&mut world, Shape::block(8), 64);
    let go = Go::to([52.0, 0.0]).facing(0.0);
    let keeps_its_distance =
        |world: &World| assert!(gaps(&points(world, group))[0] > 0.62, "at {} s", world.time());
    world.order(group, go.clone()).unwrap();
    watch(&mut world, 20.0, keeps_its_distance);
    world.order(group, Order::halt()).unwrap();
    watch(&mut world, 5.0, keeps_its_distance);
    assert!(
        world.is_done(group).unwrap()
            && world.velocities() == [[0.0; 3]; 64]
            && size(&points(&world, group))[0] > 9.0
    );
    world.add_obstacle(Area::circle([38.0, 1.0], 2.0)).unwrap();
    world.order(group, go).unwrap();
    watch(&mut world, 60.0, keeps_its_distance);
    assert!(
        size(&points(&world, group)) == [7.0; 2] && world.agents_near([52.0, 0.0], 6.0).len() == 64
    );
}

#[test]
fn two_who_keep_their_slots_and_stand_head_on_in_the_ranks_get_past_each_other() {
    let slots = start_of(Shape::block(4), 12);
    let (mut world, mut starts) = (plain(), slots.clone());
    (starts[5], starts[6]) = (slots[6] / 2.0, slots[5] / 2.0);
    let fixed = Settings::new().recovery(Recovery::Slots);
    let group = Group::formation(Shape::block(4)).at([0.0, 0.0]).positions(starts).settings(fixed);
    let group = world.add_group(group).unwrap();
    run(&mut world, 10.0);
    assert!(points(&world, group).iter().zip(&slots).all(|(a, b)| a.distance(*b) < 0.1));
}
