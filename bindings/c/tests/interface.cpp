// Calls all of muster.h through muster.hpp, rightly and wrongly. It runs under the sanitizers.

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <muster.hpp>
#include <thread>

#define EXPECT(condition) expect(condition, __LINE__)
#define REFUSES(call, words)                                                                       \
  expect(refusal([&] { call; }).find(words) != std::string::npos, __LINE__)

namespace {

using muster::Id, muster::Point, muster::World;

int failures = 0;

void expect(bool holds, int line) {
  if (!holds) {
    std::cerr << __FILE__ << ':' << line << ": failed; last error: " << muster_error().message
              << '\n';
    failures++;
  }
}

std::string refusal(auto call) try {
  call();
  return "";
} catch (const muster::Error &error) {
  return error.what();
}

bool is_near(Point a, Point b, double slack = 0.1) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) < slack;
}

std::vector<muster::Event> finish(World &world, muster::Who who) {
  std::vector<muster::Event> all;
  while (!world.is_done(who) && world.time() < 60) {
    world.step();
    for (const auto &event : world.events()) {
      all.push_back(event);
    }
  }
  return all;
}

void all_axes_give_one_motion() {
  struct Case {
    MusterAxes axes;
    Point goal, reached;
    double heading;
  };
  std::vector<uint64_t> hashes;
  for (auto [axes, goal, reached, heading] :
       {Case{MUSTER_Z_UP, {0, 3, MUSTER_ANY_HEIGHT}, {0, 3, 0}, 90},
        Case{MUSTER_Y_UP, {0, MUSTER_ANY_HEIGHT, -3}, {0, 0, -3}, 90},
        Case{MUSTER_Y_UP_LEFT, {0, MUSTER_ANY_HEIGHT, 3}, {0, 0, 3}, -90}}) {
    auto world = World::on("", axes);
    const Id one = world.add_group("kind = 'crowd', positions = [[0, 0]]");
    world.go(one, goal);
    const auto events = finish(world, one);
    EXPECT(events.size() == 1 && events[0].kind == MUSTER_EVENT_KIND_ARRIVED);
    EXPECT(is_near(events.at(0).at, reached, 0.5) && events[0].link == MUSTER_NONE);
    EXPECT(is_near(world.positions()[0], reached, 0.5) &&
           std::abs(world.headings()[0] - heading) < 1);
    hashes.push_back(world.state_hash());
  }
  EXPECT(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
}

void columns_can_be_held_together() {
  auto world = World::on();
  world.add_group("kind = 'crowd'");
  const Id pair = world.add_group("name = 'paar ü', kind = 'crowd', radius = 0.4");
  const std::vector agents{world.add_agent(pair, {0, 0, 0}), world.add_agent(pair, {0, 5, 0})};
  world.steer(std::span(agents).first(1), {1, 0, 0});
  world.step(1.0);
  const auto ids = world.ids(), groups = world.memberships();
  const auto positions = world.positions(), velocities = world.velocities();
  const auto radii = world.radii(), pitches = world.pitches(), rolls = world.rolls();
  EXPECT(ids[1] == agents[1] && groups[1] == pair && radii[0] == 0.4);
  EXPECT(is_near(positions[1], {0, 5, 0}) && is_near(velocities[0], {1, 0, 0}));
  EXPECT(std::abs(pitches[1]) + std::abs(rolls[1]) == 0 && world.phases()[0] < 1);
  EXPECT(world.gaits()[0] == MUSTER_GAIT_WALK && world.gaits()[1] == MUSTER_GAIT_STAND);
  EXPECT(world.find_group("paar ü") == pair && world.group_name(pair) == "paar ü");
  EXPECT(world.members(pair) == agents && world.groups().size() == 2);

  world.follow(std::span(agents).last(1), agents[0], 2);
  EXPECT(!world.is_done(std::span(agents).last(1)));
  world.teleport(agents[1], {20, 0, 0});
  world.prepare("kind = 'crowd', radius = 0.9");
  REFUSES(world.prepare("kind = 'crowd', radius = -1"), "radius");
  world.set_path_budget(100);
  EXPECT(!world.is_path_pending(agents[1]));
  EXPECT(world.agents_near({19, 0, 0}, 2) == std::vector{agents[1]});
  world.remove_agents(ids.first(1));
  EXPECT(world.size() == 1 && world.index_of(agents[1]) == 0);
  world.remove_group(pair);
  EXPECT(world.positions().empty());
  REFUSES(world.group_name(pair), "no longer");
}

void ways_follow_edits() {
  auto world = World::on("size = [20, 10]");
  const Id one = world.add_group("kind = 'crowd', positions = [[-4, 0]]");
  const Id wall = world.add_obstacle("box = { at = [0, 0], size = [2, 4] }");
  const Point from{-4, 0, 0}, to{4, 0, 0};
  const auto own = muster::Body::of_group(one), thin = muster::Body::of_radius(0.01);
  const uint64_t hash = world.state_hash();
  EXPECT(std::abs(world.path(thin, from, to)->length - (2 + 2 * std::sqrt(13))) < 0.05);
  EXPECT(is_near(world.raycast(own, from, to)->at, {-1.3, 0, 0}));
  EXPECT(is_near(*world.nearest(own, {0.9, 0, 0}), {1.3, 0, 0}));
  EXPECT(world.state_hash() == hash && world.obstacles() == std::vector{wall});

  world.replace_obstacle(wall, "box = { at = [0, 0], size = [2, 12] }");
  EXPECT(!world.path(own, from, to));
  const Id link = world.add_link("ends = [[-2, 0], [2, 0]]");
  world.go(one, to);
  EXPECT(!world.crossing(0) && is_near(world.route(0).points.back(), to));
  while (!world.crossing(0) && world.time() < 10) {
    world.step();
  }
  EXPECT(world.crossing(0)->link == link && world.events().at(0).link == link);
  world.remove_link(link);
  world.remove_obstacle(wall);
  EXPECT(!world.raycast(own, from, to));
  const Id zone = world.add_zone("box = { at = [-3, 0], size = [1, 12] }, closed_to = [0]");
  EXPECT(!world.path(own, from, to));
  world.remove_zone(zone);
  REFUSES(world.remove_zone(zone), "no longer");
}

void a_game_moves_and_commands_its_units() {
  auto world = World::on("", MUSTER_Y_UP);
  const Id pair = world.add_group("kind = 'crowd', positions = [[0, 0], [0, 4]], length = 1");
  const Id foe =
      world.add_group("kind = 'crowd', name = 'foe', positions = [[12, 2]], colour = '#102030'");
  const std::vector<Id> first{0};
  world.set_tag(1, UINT64_MAX);
  world.push(first, std::vector<Point>{{1, MUSTER_ANY_HEIGHT, -1}});
  world.lift(2, {12, 3, 2});
  world.step();
  EXPECT(is_near(world.positions()[0], {1, 0, -1}) &&
         is_near(world.previous_positions()[0], {0, 0, 0}));
  EXPECT(world.is_lifted(2) && world.tags()[1] == UINT64_MAX && world.lengths()[0] == 1 &&
         world.colours()[2] == 0x102030);
  world.set_down(2, {12, 0, 2});
  world.pause(foe);
  world.set_desired_velocities(first, std::vector<Point>{{0, 0, -0.5}});
  world.add_desired_velocities(first, std::vector<Point>{{0.2, 0, 0}});
  world.step(1);
  EXPECT(is_near(world.velocities()[0], {0.2, 0, -0.5}, 0.01) && world.is_paused(2));
  world.order(pair, "go = { to = [4, 0] }, formation = { kind = 'line' }");
  world.order(pair, "go = { to = [20, 2] }, queue = true, stop_for = { group = 'foe', range = 4 }");
  EXPECT(world.queue_length(0) == 1);
  const auto last = finish(world, pair).back();
  EXPECT(last.kind == MUSTER_EVENT_KIND_SIGHTED && last.other == 2);
  world.resume(foe);
  world.order(foe, "act = { action = 'wave' }");
  world.step();
  EXPECT(world.action_name(world.actions()[2]) == "wave" && world.action_times()[2] > 0);
}

void a_piece_extends_a_level() {
  const auto slab = [](double west, double east) {
    const Point a{west, -2, 0}, b{east, -2, 0}, c{east, 2, 0}, d{west, 2, 0};
    return std::vector{a, b, c, a, c, d};
  };
  auto world = World::on_level(slab(0, 4));
  const auto has_floor = [&] {
    return world.nearest(muster::Body::of_radius(0.3), {7, 0, 0})->x > 6.9;
  };
  const Id bridge = world.add_piece(slab(3, 5));
  world.replace_piece(bridge, slab(3, 9));
  EXPECT(world.is_baking());
  world.finish_baking();
  EXPECT(has_floor());
  world.remove_piece(bridge);
  EXPECT(!has_floor());
}

void a_level_has_heights() {
  const Point a{0, 0, 0}, b{12, 3, 0}, c{12, 3, 6}, d{0, 0, 6};
  auto world = World::on_level(std::vector{a, d, c, a, c, b}, MUSTER_Y_UP_LEFT);
  world.add_group("kind = 'crowd', positions = [[8, 3]]");
  EXPECT(is_near(world.positions()[0], {8, 2, 3}));
  auto other = World::on();
  REFUSES(other.restore(world.snapshot(false)), "without its level");
  other.restore(world.snapshot());
  EXPECT(other.state_hash() == world.state_hash());
}

World scene(std::string_view text) {
  const MusterFile file{"a.toml", reinterpret_cast<const uint8_t *>(text.data()), text.size()};
  muster::Options options;
  options.has_seed = true;
  options.seed = 7;
  options.files = &file;
  options.file_count = 1;
  return World::load("a.toml", options);
}

void a_scene_plays_and_rolls_back_on_any_thread() {
  auto world = scene("duration = 1\nfps = 10\nground.size = [9, 9]\n"
                     "group = [{ name = 'a', kind = 'crowd', count = 5, at = [0, 0] }]\n"
                     "order = [{ group = 'a', go.to = [30, 0] }]");
  auto saved = world.snapshot();
  int frames = 0;
  std::thread([&] {
    while (world.next_frame()) {
      frames++;
    }
  }).join();
  EXPECT(frames == 11 && world.warnings().at(0).line == 5);
  const uint64_t hash = world.state_hash();
  world.restore(saved);
  muster::set_threads(3);
  for (int step = 0; step < 30; step++) {
    world.step();
  }
  EXPECT(world.state_hash() == hash);
  saved[saved.size() / 2] ^= 1;
  REFUSES(world.restore(saved), "damaged");
}

void mistakes_are_errors() {
  auto world = World::on();
  const Id group = world.add_group("kind = 'crowd', count = 2, at = [0, 0]");
  const uint64_t hash = world.state_hash();
  REFUSES(world.add_group("kind = 'crowd', sped = 2"), "did you mean `speed`");
  REFUSES(world.add_group("kind = 'crowd', speed = nan"), "`speed` is not finite");
  REFUSES(world.add_group("kind: crowd"), "not TOML");
  REFUSES(world.add_group("name = '\xff'"), "not UTF-8");
  REFUSES(world.order(group, ""), "no verb");
  REFUSES(world.go(group, {NAN, 0, 0}), "finite");
  REFUSES(world.go(group + 1, {0, 0, 0}), "no longer");
  REFUSES(world.teleport(MUSTER_NONE, {0, 0, 0}), "no longer");
  REFUSES(world.next_frame(), "only a scene");
  REFUSES(World::on("", 9), "no axes");
  REFUSES(World::load("nowhere.toml"), "nowhere.toml");
  REFUSES(scene("duration = 1\nfsp = 2"), "a.toml:2");
  EXPECT(!muster_step(nullptr) && muster_count(nullptr) == 0 && !muster_positions(nullptr));
  EXPECT(!muster_add_group(world.handle(), nullptr, nullptr) && !muster_new("", nullptr, nullptr));
  EXPECT(!muster_restore(world.handle(), nullptr, 9) &&
         !muster_restore(world.handle(), nullptr, 0));
  muster_free(nullptr);
  EXPECT(world.state_hash() == hash &&
         std::string(muster_version()).find('.') != std::string::npos);
}

} // namespace

int main() {
  all_axes_give_one_motion();
  columns_can_be_held_together();
  ways_follow_edits();
  a_game_moves_and_commands_its_units();
  a_piece_extends_a_level();
  a_level_has_heights();
  a_scene_plays_and_rolls_back_on_any_thread();
  mistakes_are_errors();
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
