// Points that can be read from a scene without simulating it.

import { corners } from "./areas";
import { spawnPointOf } from "./groups";
import type { Order, Point, Scene } from "./model";

export function waypoints({ go, patrol, track }: Order): Point[] {
  if (go?.to) return [...(go.via ?? []), go.to];
  if (Array.isArray(go?.along)) return go.along;
  if (patrol) return [...patrol.points, ...patrol.points.slice(0, 1)];
  return Array.isArray(track) ? track.map((key) => key.slice(1)) : [];
}

/** The points that a view of the whole scene must include. */
export function landmarks({ obstacle = [], group = [], order = [] }: Scene): Point[] {
  return [
    ...obstacle.flatMap(corners),
    ...group.flatMap((entry) =>
      Array.isArray(entry.positions)
        ? entry.positions
        : entry.area
          ? corners(entry.area)
          : [spawnPointOf(entry) ?? [0, 0]],
    ),
    ...order.flatMap((entry) => [
      ...waypoints(entry),
      ...(entry.go?.each ?? entry.go?.nearest ?? []),
      ...corners(entry.drive?.into ?? entry.wander ?? {}),
    ]),
  ];
}
