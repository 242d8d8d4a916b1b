// A legion marches round a tower, and forms a ring.

#include <iostream>
#include <muster.hpp>

int main() try {
  auto world = muster::World::on("size = [100, 60]");
  world.add_obstacle("circle = { at = [0, 0], radius = 4 }");
  const muster::Id legion = world.add_group("kind = 'formation', count = 36, at = [-14, 0]");

  for (const char *order : {"go = { to = [14, 0] }", "form = { shape.kind = 'ring' }"}) {
    world.order(legion, order);
    while (!world.is_done(legion)) {
      world.step();
    }
    const muster::Point first = world.positions().front();
    std::cout << order << ": done at " << world.time() << " s, with the first at " << first.x
              << ", " << first.y << '\n';
  }
} catch (const muster::Error &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
