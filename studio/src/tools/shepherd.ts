// The pointer leads a shepherd, whose moves the scene keeps as a `track`.

import { effect, untracked } from "@preact/signals";
import { apart, bearing, offset, tidy } from "../scene/areas";
import { command, keysAt, tune } from "../scene/groups";
import { type Change, type Point, rounded, type Scene } from "../scene/model";
import { append, read } from "../scene/toml";
import { middleOf } from "../sim/agents";
import { good, isPlaying, now, scene } from "../sim/playback";
import type { Press } from "./handles";
import { apply, selection } from "./state";

const NAME = "shepherd";
const SPEED = 5;
/** In seconds. The track reaches this far ahead of the view, so that a new key changes no past. */
const LEAD = 0.4;
const BETWEEN_KEYS = 0.25;

/** The group that is named so, or that drives a herd. */
function shepherdOf({ group = [], order = [] }: Scene) {
  const name = group.some((it) => it.name === NAME) ? NAME : order.find((it) => it.drive)?.group;
  const index = group.findIndex((it) => it.name === name);
  return group[index] && { index, group: group[index] };
}

const hire =
  (at: Point): Change =>
  (text, time) => {
    const from = time || undefined;
    return append(text, "group", {
      name: NAME,
      kind: "crowd",
      positions: [at],
      speed: SPEED,
      from,
    });
  };

const frighten =
  (name: string): Change =>
  (text, time) => {
    const scene = read(text) as Scene;
    return (scene.group ?? []).reduce((draft, group, index) => {
      const feared = [keysAt(scene, group, time).fears ?? []].flat();
      const isShy = ["flock", "herd"].includes(group.kind) && group.name !== name;
      if (!isShy || feared.includes(name)) return draft;
      return tune(index, { fears: [...feared, name] })(draft, time);
    }, text);
  };

export const shepherd: Press = (view, spot) => {
  const start = view.groundAt(spot);
  if (!start) return undefined;
  const known = shepherdOf(scene.value);
  const [name, index] = [known?.group.name ?? NAME, known?.index ?? scene.value.group?.length ?? 0];
  const speed = known
    ? Number([keysAt(scene.value, known.group, now.value).speed ?? 1.4].flat()[0])
    : SPEED;
  const time = Math.floor(now.value * 100) / 100;
  let [pointer, at, latest] = [start, (known && middleOf(index)) ?? start, time];
  const [gesture, track] = [Symbol(), [] as number[][]];
  const extend = (until: number) => {
    at = offset(
      at,
      [Math.min(apart(at, pointer), speed * (until - latest)), 0],
      bearing(at, pointer),
    );
    latest = until;
    track.push([rounded(until, 2), ...tidy(at.slice(0, 2))]);
  };
  extend(time + LEAD);
  const begin: Change = (text) => {
    const hired = known ? text : hire(tidy(start))(text, time);
    return command(name, { track })(frighten(name)(hired, time), time);
  };
  if (!apply(begin, gesture)) return undefined;
  [selection.value, isPlaying.value] = [{ list: "group", index }, true];
  const stop = effect(() => {
    if (now.value + LEAD < latest + BETWEEN_KEYS || now.value >= (good.peek()?.end ?? 0)) return;
    extend(now.value + LEAD);
    untracked(() => apply(command(name, { track }), gesture, time));
  });
  return {
    move(spot) {
      pointer = view.groundAt(spot) ?? pointer;
    },
    release: stop,
    cancel: stop,
  };
};
