// The changes that retouch one member of a group.

import type { Retouch, Scene, SceneChange } from "./model";
import { append, patch, read, removeAll } from "./toml";

/** One member, by the group in which it spawns and its number there. */
export interface Figure {
  group: string;
  member: number;
}

/** The index of the retouch that is for this figure alone, or -1. */
export const retouchIndexOf = ({ retouch = [] }: Scene, { group, member }: Figure) =>
  retouch.findLastIndex((it) => it.group === group && `${it.members}` === `${member}`);

/** Changes the figure's own retouch, which is added if need be and removed once it does nothing. */
export const retouchFigure =
  (figure: Figure, keys: Partial<Retouch>): SceneChange =>
  (text) => {
    const scene = read(text) as Scene;
    const index = retouchIndexOf(scene, figure);
    const { group, members, ...changes } = { ...scene.retouch?.[index], ...keys };
    if (Object.values(changes).every((value) => value === undefined))
      return index < 0 ? text : removeAll(text, "retouch", [index]);
    if (index >= 0) return patch(text, ["retouch", index], keys);
    return append(text, "retouch", { group: figure.group, members: [figure.member], ...keys });
  };

export const describeRetouch = ({ group, members }: Retouch) =>
  members === undefined ? `all of ${group}` : `${group} no. ${[members].flat().join(", ")}`;
