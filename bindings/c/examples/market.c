// A crowd crosses a market. A stall goes up in its way, and later the game takes that back.

#include <inttypes.h>
#include <muster.h>
#include <stdio.h>
#include <stdlib.h>

static void check(bool succeeded) {
  if (!succeeded) {
    fprintf(stderr, "error: %s\n", muster_error().message);
    exit(EXIT_FAILURE);
  }
}

static void walk_until_done(MusterWorld *world, MusterWho who) {
  for (bool is_done = false; !is_done; check(muster_is_done(world, who, &is_done))) {
    check(muster_step(world));
  }
  const MusterPoint *positions = muster_positions(world);
  double sum = 0;
  for (size_t i = 0; i < muster_count(world); i++) {
    sum += positions[i].x;
  }
  printf("all are round x = %.1f after %.1f s, with the hash %016" PRIx64 "\n",
         sum / (double)muster_count(world), muster_time(world), muster_state_hash(world));
}

int main(void) {
  MusterWorld *world;
  check(muster_new("size = [60, 30]", &(MusterOptions){.axes = MUSTER_Y_UP}, &world));

  MusterWho town = {0};
  check(muster_add_group(world, "kind = 'crowd', count = 40, at = [-12, 0]", &town.group));
  MusterPoint start = {-12, 0, 0}, well = {12, MUSTER_ANY_HEIGHT, 0};
  check(muster_go(world, town, well));

  const uint8_t *saved;
  size_t size;
  check(muster_snapshot(world, true, &saved, &size));

  check(muster_add_obstacle(world, "box = { at = [0, 0], size = [3, 14] }", NULL));
  MusterPath path;
  check(muster_path(world, (MusterBody){.group = town.group}, start, well, &path));
  printf("the path round the stall is %.1f m long\n", path.length);
  walk_until_done(world, town);

  check(muster_restore(world, saved, size));
  printf("without the stall:\n");
  walk_until_done(world, town);

  muster_free(world);
  return EXIT_SUCCESS;
}
