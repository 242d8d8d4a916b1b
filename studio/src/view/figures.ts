// Draws all agents, each model in the finest shape that their number allows.

import { FIGURE, FIGURE_LENGTH } from "muster-crowd/editing";
import { Color, Group } from "three";
import type { Look } from "../sim/protocol";
import { Troupe } from "./troupe";

/** For one model. */
const MOST_TRIANGLES = 1_500_000;
/** Muster's animal is mostly this colour, or a green herd would be lost on the grass. */
const WOOL = new Color("#fff8ea");

export class Figures extends Group {
  #looks: Look[] = [];
  /** By model, and then from fine to rough. */
  #troupes: Troupe[][] = [];

  show(looks: Look[], figures: Float32Array, colours: Color[]): void {
    if (looks !== this.#looks) this.#dress(looks);
    const byModel = looks.map((): Float32Array[] => []);
    for (let start = 0; start < figures.length; start += FIGURE_LENGTH) {
      const figure = figures.subarray(start, start + FIGURE_LENGTH);
      byModel[figure[FIGURE.model] ?? 0]?.push(figure);
    }
    const woollen = colours.map((colour) => colour.clone().lerp(WOOL, 0.7));
    this.#troupes.forEach((troupes, model) => {
      const own = byModel[model] ?? [];
      const fits = (troupe: Troupe) => troupe.triangles * own.length <= MOST_TRIANGLES;
      const chosen = troupes.find(fits) ?? troupes.at(-1);
      const dyes = looks[model]?.figure === "animal" ? woollen : colours;
      for (const troupe of troupes) troupe.show(troupe === chosen ? own : [], dyes);
    });
  }

  #dress(looks: Look[]): void {
    for (const troupe of this.#troupes.flat()) troupe.free();
    this.#looks = looks;
    this.#troupes = looks.map(({ shapes }) => shapes.map((stills) => new Troupe(stills)));
    this.clear();
    for (const troupe of this.#troupes.flat()) this.add(troupe);
  }
}
