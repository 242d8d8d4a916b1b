#include <inttypes.h>
#include <muster.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void require(bool holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "%s %s\n", what, muster_error().message);
    exit(EXIT_FAILURE);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void restore(MusterWorld *world, const char *path) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the snapshot");
  size_t size = (size_t)ftell(file);
  uint8_t *bytes = malloc(size);
  rewind(file);
  require(bytes && fread(bytes, 1, size, file) == size, "cannot read the snapshot");
  require(muster_restore(world, bytes, size), "cannot restore:");
  free(bytes);
  fclose(file);
}

static void save(MusterWorld *world, const char *path) {
  const uint8_t *bytes;
  size_t size;
  require(muster_snapshot(world, true, &bytes, &size), "cannot take a snapshot:");
  FILE *file = fopen(path, "wb");
  require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot save");
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: replay SCENE STEPS [FROM [TO]]");
  MusterWorld *world;
  require(muster_load(arguments[1], NULL, &world), "cannot load:");
  if (count > 3 && arguments[3][0]) {
    restore(world, arguments[3]);
  }
  for (int steps = atoi(arguments[2]); steps > 0; steps--) {
    double started = now();
    require(muster_step(world) && muster_positions(world) && muster_headings(world),
            "cannot step:");
    printf("%.9f\n", now() - started);
  }
  if (count > 4) {
    save(world, arguments[4]);
  }
  printf("%016" PRIx64 "\n", muster_state_hash(world));
  muster_free(world);
  return EXIT_SUCCESS;
}
