// What a scene's text shows without playing it.

import { corners } from "./areas";
import { homeOf } from "./groups";
import type { Order, Point, Scene } from "./model";

/** The points that an order leads through. */
export function stops({ go, patrol, track }: Order): Point[] {
  if (go?.to) return [...(go.via ?? []), go.to];
  if (Array.isArray(go?.along)) return go.along;
  if (patrol) return [...patrol.points, ...patrol.points.slice(0, 1)];
  return Array.isArray(track) ? track.map((key) => key.slice(1)) : [];
}

/** The points that a view of the whole scene takes in. */
export function landmarks({ obstacle = [], group = [], order = [] }: Scene): Point[] {
  return [
    ...obstacle.flatMap(corners),
    ...group.flatMap((it) =>
      Array.isArray(it.positions)
        ? it.positions
        : it.area
          ? corners(it.area)
          : [homeOf(it) ?? [0, 0]],
    ),
    ...order.flatMap((it) => [
      ...stops(it),
      ...(it.go?.each ?? it.go?.nearest ?? []),
      ...corners(it.drive?.into ?? it.wander ?? {}),
    ]),
  ];
}
