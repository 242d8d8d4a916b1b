// The pointer leads a shepherd, whose movement is recorded in the scene as a `track` order.

import { effect, untracked } from "@preact/signals";
import { bearing, distance, offset, roundPoint } from "../scene/areas";
import { keysAt, setGroupKeys } from "../scene/groups";
import { KEYS } from "../scene/keys.generated";
import { type Group, type Point, rounded, type Scene, type SceneChange } from "../scene/model";
import { giveOrder } from "../scene/orders";
import { append, read } from "../scene/toml";
import { centroidOf } from "../sim/agents";
import { accepted, isPlaying, now, scene } from "../sim/playback";
import { type PressHandler, pressedGround } from "./drag";
import { apply } from "./editing";
import { selection } from "./state";

const SHEPHERD_NAME = "shepherd";
const SHEPHERD_METRES_PER_SECOND = 5;
/** Keyframes are written this far ahead of the displayed time, so that none changes the past. */
const TRACK_LEAD_SECONDS = 0.4;
const KEYFRAME_INTERVAL_SECONDS = 0.25;

/** The group named "shepherd", or else one that drives a herd, or a lone walker that others fear. */
function findShepherd({ group = [], order = [] }: Scene) {
  const feared = [...group, ...order.map((entry) => entry.set)].flatMap(
    (keys) => keys?.fears ?? [],
  );
  const isLoneWalker = ({ kind, count, positions }: Group) =>
    kind === "crowd" && (count ?? (Array.isArray(positions) && positions.length)) === 1;
  const isLed = (name: string) => order.some((entry) => entry.group === name && entry.track);
  const found =
    group.find(({ name }) => name === SHEPHERD_NAME) ??
    group.find(({ name }) => order.some((entry) => entry.drive && entry.group === name)) ??
    group.find(
      (entry) => isLoneWalker(entry) && (feared.includes(entry.name) || isLed(entry.name)),
    );
  return found && { index: group.indexOf(found), group: found };
}

const addShepherd =
  (at: Point): SceneChange =>
  (text, time) => {
    const from = time || undefined;
    return append(text, "group", {
      name: SHEPHERD_NAME,
      kind: "crowd",
      positions: [at],
      speed: SHEPHERD_METRES_PER_SECOND,
      from,
    });
  };

/** Adds the named group to the `fears` of every other flock and herd. */
const makeFeared =
  (name: string): SceneChange =>
  (text, time) => {
    const scene = read(text) as Scene;
    return (scene.group ?? []).reduce((draft, group, index) => {
      const feared = [keysAt(scene, group, time).fears ?? []].flat();
      const canFear = ["flock", "herd"].includes(group.kind) && group.name !== name;
      if (!canFear || feared.includes(name)) return draft;
      return setGroupKeys(index, { fears: [...feared, name] })(draft, time);
    }, text);
  };

export const leadShepherd: PressHandler = (view, pointer) => {
  const start = pressedGround(view, pointer);
  if (!start) return undefined;
  const existing = findShepherd(scene.value);
  const [name, index] = [
    existing?.group.name ?? SHEPHERD_NAME,
    existing?.index ?? scene.value.group?.length ?? 0,
  ];
  const speed = existing
    ? Number(
        [
          keysAt(scene.value, existing.group, now.value).speed ?? KEYS.Settings.speed.default,
        ].flat()[0],
      )
    : SHEPHERD_METRES_PER_SECOND;
  const time = Math.floor(now.value * 100) / 100;
  let [target, at, lastKeyTime] = [start, (existing && centroidOf(index)) ?? start, time];
  const [gesture, track] = [Symbol(), [] as number[][]];
  const addKeyframe = (until: number) => {
    at = offset(
      at,
      [Math.min(distance(at, target), speed * (until - lastKeyTime)), 0],
      bearing(at, target),
    );
    lastKeyTime = until;
    track.push([rounded(until, 2), ...roundPoint(at.slice(0, 2))]);
  };
  addKeyframe(time + TRACK_LEAD_SECONDS);
  const startTrack: SceneChange = (text, time) => {
    const withShepherd = existing ? text : addShepherd(roundPoint(start))(text, time);
    return giveOrder(name, { track })(makeFeared(name)(withShepherd, time), time);
  };
  if (!apply(startTrack, gesture, time)) return undefined;
  [selection.value, isPlaying.value] = [{ list: "group", index }, true];
  const stop = effect(() => {
    if (
      now.value + TRACK_LEAD_SECONDS < lastKeyTime + KEYFRAME_INTERVAL_SECONDS ||
      now.value >= (accepted.peek()?.end ?? 0)
    )
      return;
    addKeyframe(now.value + TRACK_LEAD_SECONDS);
    untracked(() => apply(giveOrder(name, { track }), gesture, time));
  });
  return {
    move(pointer) {
      target = view.groundAt(pointer) ?? target;
    },
    release: stop,
    cancel: stop,
  };
};
