// The agents' colours for three.js, which are converted only once each.

import { Color } from "three";

/** Mixed into the built-in animal's colour, so that a green herd is visible on the grass. */
const WOOL_COLOUR = new Color("#fff8ea");

function cached(convert: (colour: number) => Color): (colour: number) => Color {
  const known = new Map<number, Color>();
  return (colour) => {
    const tint = known.get(colour) ?? convert(colour);
    known.set(colour, tint);
    return tint;
  };
}

export const plainTint = cached((colour) => new Color(colour));
export const animalTint = cached((colour) => new Color(colour).lerp(WOOL_COLOUR, 0.7));
