//! Two players run the same world and exchange only their orders. One order arrives late, so its
//! receiver goes back to a snapshot and replays. The hashes show when they agree.

use std::collections::{BTreeMap, VecDeque};

use muster::{Area, Error, Go, Ground, Group, GroupId, Shape, World};

const STEP: f64 = 1.0 / 30.0;
/// No order may be later than this many ticks.
const WINDOW: usize = 30;

/// What goes over the network.
#[derive(Clone, Copy)]
struct TimedOrder {
    tick: u32,
    group: GroupId,
    goal: [f64; 2],
}

#[derive(Clone)]
struct Peer {
    world: World,
    tick: u32,
    /// By tick and group, so that all peers give them in one order.
    goals: BTreeMap<(u32, GroupId), [f64; 2]>,
    /// The world at the start of each recent tick, the latest last.
    history: VecDeque<(u32, Vec<u8>)>,
}

impl Peer {
    fn advance(&mut self) -> Result<(), Error> {
        if self.history.len() == WINDOW {
            self.history.pop_front();
        }
        self.history.push_back((self.tick, self.world.snapshot_without_level()));
        for (&(_, group), &goal) in self.goals.iter().filter(|((tick, _), _)| *tick == self.tick) {
            self.world.order(group, Go::to(goal))?;
        }
        self.world.step(STEP);
        self.tick += 1;
        Ok(())
    }

    /// If the command's tick has passed, goes back to it and replays.
    fn receive(&mut self, command: TimedOrder) -> Result<(), Error> {
        self.goals.insert((command.tick, command.group), command.goal);
        let now = self.tick;
        if let Some(index) = self.history.iter().position(|(tick, _)| *tick == command.tick) {
            self.world.restore(&self.history[index].1)?;
            self.history.truncate(index);
            self.tick = command.tick;
        }
        (self.tick..now).try_for_each(|_| self.advance())
    }
}

fn agree(moment: &str, peers: &[Peer; 2]) -> bool {
    let [near, far] = peers.each_ref().map(|peer| peer.world.state_hash());
    println!("tick {:3}  {near:016x}  {far:016x}  {moment}", peers[0].tick);
    near == far
}

fn play(peers: &mut [Peer; 2], ticks: u32) -> Result<(), Error> {
    peers.iter_mut().try_for_each(|peer| (0..ticks).try_for_each(|_| peer.advance()))
}

fn main() -> Result<(), Error> {
    let mut world = World::new(Ground::size(80.0, 60.0))?;
    world.add_obstacle(Area::circle([0.0, 0.0], 3.0))?;
    let legion = world.add_group(Group::formation(Shape::block(6)).count(36).at([-12.0, 0.0]))?;
    let mob = world.add_group(Group::crowd().count(40).area(Area::circle([12.0, 0.0], 5.0)))?;
    let peer = Peer { world, tick: 0, goals: BTreeMap::new(), history: VecDeque::new() };
    let mut peers = [peer.clone(), peer];

    for peer in &mut peers {
        peer.receive(TimedOrder { tick: 0, group: legion, goal: [25.0, 0.0] })?;
        peer.receive(TimedOrder { tick: 5, group: mob, goal: [-25.0, 0.0] })?;
    }
    play(&mut peers, 60)?;
    assert!(agree("both had every order in time", &peers));

    let wheel = TimedOrder { tick: 60, group: legion, goal: [-8.0, 25.0] };
    peers[0].receive(wheel)?;
    play(&mut peers, 12)?;
    assert!(!agree("one has not heard of the wheel", &peers));

    peers[1].receive(wheel)?;
    assert!(agree("it has rolled back 12 ticks, and replayed them", &peers));
    play(&mut peers, 48)?;
    assert!(agree("and they stay together", &peers));
    Ok(())
}
