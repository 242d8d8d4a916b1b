// Muster for C++20: muster.h with ownership, spans and exceptions. That file describes each call.

#ifndef MUSTER_HPP
#define MUSTER_HPP

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "muster.h"

namespace muster {

using Crossing = MusterCrossing;
using Event = MusterEvent;
using Hit = MusterHit;
using Id = MusterId;
using Point = MusterPoint;

// Why a call was refused, or a warning. A refused call has changed nothing.
struct Error : std::runtime_error {
  explicit Error(const MusterError &error)
      : runtime_error(error.message), cause(error.cause), remedy(error.remedy), file(error.file),
        line(error.line) {}

  std::string cause, remedy, file;
  size_t line;
};

// A group, or a list of agents.
struct Who : MusterWho {
  Who(Id group_id) : MusterWho{group_id, nullptr, 0} {}
  Who(std::span<const Id> ids)
      : MusterWho{MUSTER_NONE, ids.empty() ? &nobody : ids.data(), ids.size()} {}
  Who(const std::vector<Id> &ids) : Who(std::span(ids)) {}

private:
  static constexpr Id nobody = MUSTER_NONE;
};

// How a world is made. It starts as the defaults.
struct Options : MusterOptions {
  Options(MusterAxes world_axes = MUSTER_Z_UP) : MusterOptions{} { axes = world_axes; }
};

// Whom a path is for.
struct Body : MusterBody {
  static Body of_group(Id id) { return {id, 0}; }
  static Body of_radius(double metres) { return {MUSTER_NONE, metres}; }

private:
  Body(Id id, double metres) : MusterBody{} {
    group = id;
    radius = metres;
  }
};

struct Path {
  std::vector<Point> points;
  double length;
};

namespace detail {
inline void check(bool succeeded) {
  if (!succeeded) {
    throw Error(muster_error());
  }
}

// Calls a function whose last parameter takes its result.
template <class Result, class Function, class... Arguments>
Result get(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}
} // namespace detail

inline void set_threads(size_t count) { detail::check(muster_set_threads(count)); }

// A span is good until the function that gave it is next called on this world.
class World {
public:
  static World on(const std::string &ground = "", const Options &options = {}) {
    return World(detail::get<MusterWorld *>(muster_new, ground.c_str(), &options));
  }
  static World on_level(std::span<const Point> corners, const Options &options = {}) {
    return World(detail::get<MusterWorld *>(muster_new_on_level, corners.data(),
                                            triangle_count(corners), &options));
  }
  static World load(const std::string &path, const Options &options = {}) {
    return World(detail::get<MusterWorld *>(muster_load, path.c_str(), &options));
  }

  MusterWorld *handle() const { return world_.get(); }

  void step() { call(muster_step); }
  void step(double seconds) { call(muster_step_by, seconds); }
  bool next_frame() { return get<bool>(muster_next_frame); }
  double time() const { return muster_time(handle()); }

  Id add_group(const std::string &words) { return get<Id>(muster_add_group, words.c_str()); }
  Id add_agent(Id group, Point at) { return get<Id>(muster_add_agent, group, at); }
  Id add_obstacle(const std::string &words) { return get<Id>(muster_add_obstacle, words.c_str()); }
  Id add_zone(const std::string &words) { return get<Id>(muster_add_zone, words.c_str()); }
  Id add_link(const std::string &words) { return get<Id>(muster_add_link, words.c_str()); }
  void replace_obstacle(Id obstacle, const std::string &words) {
    call(muster_replace_obstacle, obstacle, words.c_str());
  }
  void remove_group(Id group) { call(muster_remove_group, group); }
  void remove_agents(std::span<const Id> ids) {
    call(muster_remove_agents, ids.data(), ids.size());
  }
  void remove_obstacle(Id obstacle) { call(muster_remove_obstacle, obstacle); }
  void remove_zone(Id zone) { call(muster_remove_zone, zone); }
  void remove_link(Id link) { call(muster_remove_link, link); }
  void teleport(Id agent, Point to) { call(muster_teleport, agent, to); }
  void prepare(const std::string &words) { call(muster_prepare, words.c_str()); }
  void set_path_budget(uint32_t polygons) { call(muster_set_path_budget, polygons); }

  Id add_piece(std::span<const Point> corners) {
    return get<Id>(muster_add_piece, corners.data(), triangle_count(corners));
  }
  void replace_piece(Id piece, std::span<const Point> corners) {
    call(muster_replace_piece, piece, corners.data(), triangle_count(corners));
  }
  void remove_piece(Id piece) { call(muster_remove_piece, piece); }
  bool is_baking() { return get<bool>(muster_is_baking); }
  void finish_baking() { call(muster_finish_baking); }

  void push(std::span<const Id> ids, std::span<const Point> vectors) {
    apply(muster_push, ids, vectors);
  }
  void set_desired_velocities(std::span<const Id> ids, std::span<const Point> vectors) {
    apply(muster_set_desired_velocities, ids, vectors);
  }
  void add_desired_velocities(std::span<const Id> ids, std::span<const Point> vectors) {
    apply(muster_add_desired_velocities, ids, vectors);
  }
  void pause(Who who) { call(muster_pause, who); }
  void resume(Who who) { call(muster_resume, who); }
  void lift(Id agent, Point to) { call(muster_lift, agent, to); }
  void set_down(Id agent, Point at) { call(muster_set_down, agent, at); }
  void set_tag(Id agent, uint64_t tag) { call(muster_set_tag, agent, tag); }
  bool is_paused(Id agent) { return get<bool>(muster_is_paused, agent); }
  bool is_lifted(Id agent) { return get<bool>(muster_is_lifted, agent); }
  size_t queue_length(Id agent) { return get<size_t>(muster_queue_length, agent); }

  void order(Who who, const std::string &words) { call(muster_order, who, words.c_str()); }
  void go(Who who, Point to) { call(muster_go, who, to); }
  void steer(Who who, Point velocity) { call(muster_steer, who, velocity); }
  void follow(Who who, Id leader, double distance) { call(muster_follow, who, leader, distance); }
  bool is_done(Who who) { return get<bool>(muster_is_done, who); }
  bool is_path_pending(Id agent) { return get<bool>(muster_is_path_pending, agent); }

  size_t size() const { return muster_count(handle()); }
  std::span<const Id> ids() { return {muster_ids(handle()), size()}; }
  std::span<const Id> memberships() { return {muster_memberships(handle()), size()}; }
  std::span<const Point> positions() { return {muster_positions(handle()), size()}; }
  std::span<const Point> velocities() { return {muster_velocities(handle()), size()}; }
  std::span<const double> headings() { return {muster_headings(handle()), size()}; }
  std::span<const double> pitches() { return {muster_pitches(handle()), size()}; }
  std::span<const double> rolls() { return {muster_rolls(handle()), size()}; }
  std::span<const double> phases() { return {muster_phases(handle()), size()}; }
  std::span<const double> radii() { return {muster_radii(handle()), size()}; }
  std::span<const uint8_t> gaits() { return {muster_gaits(handle()), size()}; }
  std::span<const double> lengths() { return {muster_lengths(handle()), size()}; }
  std::span<const Point> previous_positions() {
    return {muster_previous_positions(handle()), size()};
  }
  std::span<const uint64_t> tags() { return {muster_tags(handle()), size()}; }
  std::span<const uint32_t> actions() { return {muster_actions(handle()), size()}; }
  std::span<const double> action_times() { return {muster_action_times(handle()), size()}; }
  std::span<const int32_t> colours() { return {muster_colours(handle()), size()}; }
  std::string action_name(uint32_t action) { return muster_action_name(handle(), action); }

  std::vector<Id> groups() { return copy(get<MusterIds>(muster_groups)); }
  std::vector<Id> obstacles() { return copy(get<MusterIds>(muster_obstacles)); }
  std::vector<Id> members(Id group) { return copy(get<MusterIds>(muster_members, group)); }
  std::vector<Id> agents_near(Point at, double distance) {
    return copy(get<MusterIds>(muster_agents_near, at, distance));
  }
  Id find_group(const std::string &name) { return get<Id>(muster_find_group, name.c_str()); }
  std::string group_name(Id group) { return get<const char *>(muster_group_name, group); }
  size_t index_of(Id agent) { return get<size_t>(muster_index_of, agent); }
  std::vector<Event> events() { return list<Event, Event>(muster_events); }
  std::vector<Error> warnings() { return list<Error, MusterError>(muster_warnings); }

  Path route(Id agent) { return copy(get<MusterPath>(muster_route, agent)); }
  std::optional<Path> path(Body body, Point from, Point to) {
    const auto found = get<MusterPath>(muster_path, body, from, to);
    return found.count > 0 ? std::optional(copy(found)) : std::nullopt;
  }
  std::optional<Crossing> crossing(Id agent) {
    const auto found = get<Crossing>(muster_crossing, agent);
    return found.link != MUSTER_NONE ? std::optional(found) : std::nullopt;
  }
  std::optional<Point> nearest(Body body, Point at) {
    return find<Point>(muster_nearest, body, at);
  }
  std::optional<Hit> raycast(Body body, Point from, Point to) {
    return find<Hit>(muster_raycast, body, from, to);
  }

  std::vector<uint8_t> snapshot(bool with_level = true) {
    return list<uint8_t, uint8_t>(muster_snapshot, with_level);
  }
  void restore(std::span<const uint8_t> bytes) { call(muster_restore, bytes.data(), bytes.size()); }
  uint64_t state_hash() const { return muster_state_hash(handle()); }

private:
  explicit World(MusterWorld *world) : world_(world, muster_free) {}

  void call(auto function, auto... arguments) { detail::check(function(handle(), arguments...)); }
  template <class Result> Result get(auto function, auto... arguments) {
    return detail::get<Result>(function, handle(), arguments...);
  }
  template <class Result> std::optional<Result> find(auto function, auto... arguments) {
    bool is_found = false;
    const auto result = get<Result>(function, arguments..., &is_found);
    return is_found ? std::optional(result) : std::nullopt;
  }
  template <class Item, class Lent> std::vector<Item> list(auto function, auto... arguments) {
    const Lent *items = nullptr;
    const auto count = get<size_t>(function, arguments..., &items);
    return std::vector<Item>(items, items + count);
  }
  void apply(auto function, std::span<const Id> ids, std::span<const Point> vectors) {
    if (ids.size() != vectors.size()) {
      throw std::invalid_argument("each agent needs one vector");
    }
    call(function, ids.data(), vectors.data(), ids.size());
  }
  static size_t triangle_count(std::span<const Point> corners) {
    if (corners.size() % 3 != 0) {
      throw std::invalid_argument("a level needs three corners for each triangle");
    }
    return corners.size() / 3;
  }
  static std::vector<Id> copy(MusterIds ids) { return {ids.items, ids.items + ids.count}; }
  static Path copy(MusterPath path) {
    return {{path.points, path.points + path.count}, path.length};
  }

  std::unique_ptr<MusterWorld, void (*)(MusterWorld *)> world_;
};

} // namespace muster

#endif
