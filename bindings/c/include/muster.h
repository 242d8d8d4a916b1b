// Muster, a deterministic crowd engine. cbindgen writes this file from bindings/c/src.
//
// - A function that returns bool tells whether it succeeded. If not, it has changed nothing, and
//   muster_error() tells why.
// - `words` are the keys of one table of the scene file, as between the braces of a TOML inline
//   table: "kind = 'crowd', count = 50, at = [0, 5]". All text is UTF-8, and ends with a zero.
// - A pointer is null or valid. A result that is not wanted may be null; any other null is an error.
// - What a world hands out stays its own, and is good until the same function is next called on it,
//   or until it is freed.
// - Start a struct as all zeros, and set its fields by name: a later release may add fields, with 0
//   as their default. Build a program with the header of the library that it will load.
// - One thread at a time may use a world. Different worlds may be used at once.

#ifndef MUSTER_H
#define MUSTER_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In a MusterPoint's up axis: on the lowest storey, or for flyers at their own altitude.
#define MUSTER_ANY_HEIGHT ((double)NAN)

// What happened to an agent. Later releases may add kinds.
typedef enum MusterEventKind {
  // The agent has reached its goal.
  MUSTER_EVENT_KIND_ARRIVED,
  // No path leads to the goal, so the agent goes as near as it can.
  MUSTER_EVENT_KIND_BLOCKED,
  // The agent has left the world.
  MUSTER_EVENT_KIND_LEFT,
  // The agent has stepped onto a link.
  MUSTER_EVENT_KIND_ENTERED_LINK,
  // The agent has stepped off a link.
  MUSTER_EVENT_KIND_LEFT_LINK,
  // The agent's formation cannot change shape in the time given.
  MUSTER_EVENT_KIND_LATE,
  // The agent has stopped for another, as its order's `stop_for` asks.
  MUSTER_EVENT_KIND_SIGHTED,
  // Something that this interface has no name for.
  MUSTER_EVENT_KIND_OTHER = 255,
} MusterEventKind;

// Which animation suits an agent. Later releases may add gaits.
enum MusterGait
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MUSTER_GAIT_STAND,
  MUSTER_GAIT_WALK,
  MUSTER_GAIT_RUN,
  MUSTER_GAIT_FLAP,
  MUSTER_GAIT_GLIDE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MusterGait MusterGait;
#else
typedef uint8_t MusterGait;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A ground, its obstacles, and the groups of agents that move on it.
typedef struct MusterWorld MusterWorld;

// The axes of all that goes into a world and comes out. Scene files always have z up.
typedef uint32_t MusterAxes;

// A file that is handed over in memory. It is copied.
typedef struct MusterFile {
  // As the scene or a key names it.
  const char *name;
  const uint8_t *bytes;
  size_t size;
} MusterFile;

// How a world is made. Null, or all zeros, gives the defaults.
typedef struct MusterOptions {
  MusterAxes axes;
  // Whether `seed` counts. If not, it is the scene's own, or 0.
  bool has_seed;
  uint64_t seed;
  // Files that are looked for before those on disk.
  const struct MusterFile *files;
  size_t file_count;
} MusterOptions;

// A point in metres, or a vector.
typedef struct MusterPoint {
  double x;
  double y;
  double z;
} MusterPoint;

// Names an agent, group, obstacle, zone, link or piece of one world. A stale one is an error.
typedef uint64_t MusterId;

// An error or a warning. No text is null.
typedef struct MusterError {
  // All that follows, in one line.
  const char *message;
  // What is wrong.
  const char *cause;
  // What to do about it.
  const char *remedy;
  // The file at fault, or an empty text.
  const char *file;
  // The line in that file, from 1, or 0.
  size_t line;
} MusterError;

// Who gets an order: the listed agents, or the whole group if `agents` is null.
typedef struct MusterWho {
  MusterId group;
  const MusterId *agents;
  size_t agent_count;
} MusterWho;

// Something that happened in the last step.
typedef struct MusterEvent {
  enum MusterEventKind kind;
  MusterId agent;
  MusterId group;
  struct MusterPoint at;
  // The link that it concerns, or MUSTER_NONE.
  MusterId link;
  // For a late change of shape, how long it takes; else 0.
  double seconds;
  // The agent that was sighted, or MUSTER_NONE.
  MusterId other;
} MusterEvent;

// A list of ids.
typedef struct MusterIds {
  const MusterId *items;
  size_t count;
} MusterIds;

// A path. It has no points if none was found.
typedef struct MusterPath {
  const struct MusterPoint *points;
  size_t count;
  // In metres.
  double length;
} MusterPath;

// An agent's progress over a link, for a game to animate.
typedef struct MusterCrossing {
  // MUSTER_NONE if it is on none.
  MusterId link;
  // Where it got on, and where it gets off.
  struct MusterPoint ends[2];
  // From 0 to 1.
  double progress;
} MusterCrossing;

// Whom a path is for: a body of this radius, or the group's members if it is 0.
typedef struct MusterBody {
  MusterId group;
  double radius;
} MusterBody;

// Where a straight line meets a wall.
typedef struct MusterHit {
  struct MusterPoint at;
  // The unit vector away from the wall.
  struct MusterPoint normal;
} MusterHit;

// No agent, group or link.
#define MUSTER_NONE 18446744073709551615ull

// Right-handed with z up, as in Blender.
#define MUSTER_Z_UP 0

// Right-handed with y up, as in Godot and glTF.
#define MUSTER_Y_UP 1

// Left-handed with y up, as in Unity.
#define MUSTER_Y_UP_LEFT 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *muster_version(void);

// Sets how many threads share a step, in all worlds; 0, as at first, takes one for each core. The
// motion stays the same.
bool muster_set_threads(size_t count);

// Makes an empty world, with the keys of `[ground]`: "size = [100, 60]", or "" for an endless plane.
bool muster_new(const char *words,
                const struct MusterOptions *options,
                struct MusterWorld **world);

// Makes an empty world on a 3D level. Each triangle has three corners, wound as is usual for the axes.
bool muster_new_on_level(const struct MusterPoint *corners,
                         size_t triangle_count,
                         const struct MusterOptions *options,
                         struct MusterWorld **world);

// Loads a scene file. Its orders are given as the world is stepped.
bool muster_load(const char *path, const struct MusterOptions *options, struct MusterWorld **world);

// Frees a world and all that it has handed out. Null is allowed.
void muster_free(struct MusterWorld *world);

// Advances by 1/30 s, or by a scene's own step.
bool muster_step(struct MusterWorld *world);

// Advances by this many seconds, and by one at most. A scene takes only its own step.
bool muster_step_by(struct MusterWorld *world, double seconds);

// Plays a scene on to its next frame, which the columns then show, unless the last has been taken.
bool muster_next_frame(struct MusterWorld *world, bool *has_frame);

// The time that the columns show, in seconds.
double muster_time(const struct MusterWorld *world);

// Adds a group, with the keys of `[[group]]`. It needs no `name`.
bool muster_add_group(struct MusterWorld *world, const char *words, MusterId *group);

// Builds and keeps the navigation meshes for a group with these keys of `[[group]]`, without adding it.
bool muster_prepare(struct MusterWorld *world,
                    const char *words);

// Sets how many polygons the path searches of one step may enter. 0 restores the default.
bool muster_set_path_budget(struct MusterWorld *world, uint32_t polygons);

// Removes a group and its members.
bool muster_remove_group(struct MusterWorld *world, MusterId group);

// Adds one member to a group.
bool muster_add_agent(struct MusterWorld *world,
                      MusterId group,
                      struct MusterPoint at,
                      MusterId *agent);

// Removes agents. The rest keep their order in the columns.
bool muster_remove_agents(struct MusterWorld *world, const MusterId *agents, size_t count);

// Puts an agent down somewhere else.
bool muster_teleport(struct MusterWorld *world, MusterId agent, struct MusterPoint to);

// Puts up an obstacle, with the keys of `[[obstacle]]`. Agents that stand there walk out.
bool muster_add_obstacle(struct MusterWorld *world, const char *words, MusterId *obstacle);

// Moves, turns or resizes an obstacle.
bool muster_replace_obstacle(struct MusterWorld *world, MusterId obstacle, const char *words);

// Takes an obstacle away.
bool muster_remove_obstacle(struct MusterWorld *world, MusterId obstacle);

// Lays out a zone, with the keys of `[[zone]]`. `closed_to` lists groups' names or ids.
bool muster_add_zone(struct MusterWorld *world, const char *words, MusterId *zone);

// Takes a zone away.
bool muster_remove_zone(struct MusterWorld *world, MusterId zone);

// Joins two points, with the keys of `[[link]]`.
bool muster_add_link(struct MusterWorld *world, const char *words, MusterId *link);

// Takes a link away. Agents that are on it get across.
bool muster_remove_link(struct MusterWorld *world, MusterId link);

// Why this thread's last failed call failed. The texts are good until its next failure.
struct MusterError muster_error(void);

// Gives an order, with one verb of `[[order]]`: "go = { to = [20, 0], facing = 90 }". Where a verb
// names a group, its id will do.
bool muster_order(struct MusterWorld *world, struct MusterWho who, const char *words);

// Sends the agents to a point.
bool muster_go(struct MusterWorld *world, struct MusterWho who, struct MusterPoint to);

// Makes the agents move at this velocity, in m/s, as far as walls and other agents allow: for a player's stick.
bool muster_steer(struct MusterWorld *world,
                  struct MusterWho who,
                  struct MusterPoint velocity);

// Makes the agents keep within `distance` metres of an agent.
bool muster_follow(struct MusterWorld *world,
                   struct MusterWho who,
                   MusterId leader,
                   double distance);

// Tells whether each of the agents that can do so has arrived or left.
bool muster_is_done(struct MusterWorld *world, struct MusterWho who, bool *is_done);

// Adds triangles to the level, with corners as for muster_new_on_level. They take effect once they are baked.
bool muster_add_piece(struct MusterWorld *world,
                      const struct MusterPoint *corners,
                      size_t triangle_count,
                      MusterId *piece);

// Gives a piece other triangles.
bool muster_replace_piece(struct MusterWorld *world,
                          MusterId piece,
                          const struct MusterPoint *corners,
                          size_t triangle_count);

// Takes a piece away.
bool muster_remove_piece(struct MusterWorld *world, MusterId piece);

// Tells whether an edit of a piece has yet to take effect.
bool muster_is_baking(struct MusterWorld *world, bool *is_baking);

// Lets all edits of pieces take effect now, however long their bake takes.
bool muster_finish_baking(struct MusterWorld *world);

// Moves each agent by its vector, in metres, as far as walls and other bodies allow. Its order goes on.
bool muster_push(struct MusterWorld *world,
                 const MusterId *agents,
                 const struct MusterPoint *vectors,
                 size_t count);

// In the next step, each agent desires its velocity instead of what its order asks for.
bool muster_set_desired_velocities(struct MusterWorld *world,
                                   const MusterId *agents,
                                   const struct MusterPoint *vectors,
                                   size_t count);

// In the next step, each agent adds its velocity to what its order asks for.
bool muster_add_desired_velocities(struct MusterWorld *world,
                                   const MusterId *agents,
                                   const struct MusterPoint *vectors,
                                   size_t count);

// Stops the agents where they are. They keep their orders.
bool muster_pause(struct MusterWorld *world, struct MusterWho who);

// Lets paused agents go on.
bool muster_resume(struct MusterWorld *world, struct MusterWho who);

// Takes an agent off the ground and puts it at a point. Call it again to carry the agent on.
bool muster_lift(struct MusterWorld *world, MusterId agent, struct MusterPoint to);

// Puts a lifted agent back on the ground. Its order goes on from there.
bool muster_set_down(struct MusterWorld *world, MusterId agent, struct MusterPoint at);

// Gives an agent a number of the game's own. Snapshots keep it.
bool muster_set_tag(struct MusterWorld *world, MusterId agent, uint64_t tag);

// Tells whether an agent is paused.
bool muster_is_paused(struct MusterWorld *world, MusterId agent, bool *is_paused);

// Tells whether an agent is lifted.
bool muster_is_lifted(struct MusterWorld *world, MusterId agent, bool *is_lifted);

// Tells how many orders with `queue = true` an agent has yet to start.
bool muster_queue_length(struct MusterWorld *world, MusterId agent, size_t *length);

// How many agents there are: the length of each of the columns below.
size_t muster_count(const struct MusterWorld *world);

// The agents, oldest first.
const MusterId *muster_ids(struct MusterWorld *world);

// Each agent's group.
const MusterId *muster_memberships(struct MusterWorld *world);

// Where each agent's feet are, or a flyer's centre.
const struct MusterPoint *muster_positions(struct MusterWorld *world);

// In metres a second.
const struct MusterPoint *muster_velocities(struct MusterWorld *world);

// In degrees from +x about the up axis.
const double *muster_headings(struct MusterWorld *world);

// In degrees, positive with the nose up.
const double *muster_pitches(struct MusterWorld *world);

// In degrees, positive with the right wing down.
const double *muster_rolls(struct MusterWorld *world);

// From 0 to 1 over a stride or a wing beat.
const double *muster_phases(struct MusterWorld *world);

// In metres.
const double *muster_radii(struct MusterWorld *world);

// A MusterGait for each agent.
const uint8_t *muster_gaits(struct MusterWorld *world);

// From nose to tail, in metres.
const double *muster_lengths(struct MusterWorld *world);

// Where each agent was before the last step, for drawing between two steps.
const struct MusterPoint *muster_previous_positions(struct MusterWorld *world);

// The game's own numbers: 0 until muster_set_tag gives another.
const uint64_t *muster_tags(struct MusterWorld *world);

// The action that each agent plays, or 0 for none. muster_action_name names it.
const uint32_t *muster_actions(struct MusterWorld *world);

// The seconds for which each agent has played its action.
const double *muster_action_times(struct MusterWorld *world);

// As 0xRRGGBB; -1 for an agent that has been given no `colour`.
const int32_t *muster_colours(struct MusterWorld *world);

// The name of a number in muster_actions. It is empty for 0, and for a number that names no action.
const char *muster_action_name(struct MusterWorld *world, uint32_t action);

// What happened in the last step.
bool muster_events(struct MusterWorld *world, const struct MusterEvent **events, size_t *count);

// The warnings from reading the scene or its level, and from playing it.
bool muster_warnings(struct MusterWorld *world, const struct MusterError **warnings, size_t *count);

// The groups, oldest first.
bool muster_groups(struct MusterWorld *world, struct MusterIds *groups);

// The obstacles that stand, oldest first.
bool muster_obstacles(struct MusterWorld *world, struct MusterIds *obstacles);

// The group of this name.
bool muster_find_group(struct MusterWorld *world, const char *name, MusterId *group);

// A group's name, which is empty if it has none.
bool muster_group_name(struct MusterWorld *world, MusterId group, const char **name);

// A group's members, oldest first.
bool muster_members(struct MusterWorld *world, MusterId group, struct MusterIds *agents);

// The agents within `distance` metres of a point, nearest first.
bool muster_agents_near(struct MusterWorld *world,
                        struct MusterPoint at,
                        double distance,
                        struct MusterIds *agents);

// Whether an agent waits for a path search that the last step had no budget left for.
bool muster_is_path_pending(struct MusterWorld *world, MusterId agent, bool *is_pending);

// An agent's index in the columns. It holds until an agent leaves or is removed.
bool muster_index_of(struct MusterWorld *world, MusterId agent, size_t *index);

// The state as bytes, with a version and a checksum. A scene's snapshot includes how far its orders
// have come. Without `with_level` it leaves out a 3D level, and fits only a world on that level.
bool muster_snapshot(struct MusterWorld *world,
                     bool with_level,
                     const uint8_t **bytes,
                     size_t *size);

// Goes back, or on, to a snapshot from any platform. A scene's snapshot needs a world that was loaded
// from the same scene; any other needs a world that was not loaded.
bool muster_restore(struct MusterWorld *world,
                    const uint8_t *bytes,
                    size_t size);

// A hash of the state: the same for the same calls, in every language and on every platform.
uint64_t muster_state_hash(const struct MusterWorld *world);

// The path that an agent has yet to go, from where it is.
bool muster_route(struct MusterWorld *world, MusterId agent, struct MusterPath *route);

// The link that an agent is on, and how far along.
bool muster_crossing(struct MusterWorld *world, MusterId agent, struct MusterCrossing *crossing);

// The shortest path between two points.
bool muster_path(struct MusterWorld *world,
                 struct MusterBody body,
                 struct MusterPoint from,
                 struct MusterPoint to,
                 struct MusterPath *path);

// The nearest point where the body can stand, if there is any.
bool muster_nearest(struct MusterWorld *world,
                    struct MusterBody body,
                    struct MusterPoint at,
                    bool *is_found,
                    struct MusterPoint *nearest);

// Where a wall stops the body on a straight line, if one does.
bool muster_raycast(struct MusterWorld *world,
                    struct MusterBody body,
                    struct MusterPoint from,
                    struct MusterPoint to,
                    bool *is_hit,
                    struct MusterHit *hit);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MUSTER_H */
