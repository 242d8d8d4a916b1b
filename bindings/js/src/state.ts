import { ask, newSession } from "./engine.js";

/** @internal */
export const SESSION = Symbol("session");

const forgotten = new FinalizationRegistry<number>((session) => ask(session, "free"));

/** A world's state. Each array is a fresh copy, with the agents in the order of their ids. */
export class State {
  /** @internal */
  readonly [SESSION] = newSession();

  /** @internal `open` asks the engine for the session of this number. */
  protected constructor(open: (session: number) => void) {
    open(this[SESSION]);
    forgotten.register(this, this[SESSION]);
  }

  /** The time that the arrays show, in seconds. */
  get time(): number {
    return ask(this[SESSION], "time");
  }

  /** How many agents there are. */
  get count(): number {
    return ask(this[SESSION], "count");
  }

  /** No id is used twice. */
  get ids(): Float64Array {
    return this.#column("ids");
  }

  /** The id of each agent's group. */
  get memberships(): Uint32Array {
    return new Uint32Array(this.#column("groups"));
  }

  /** Three numbers for each agent: where its feet are, or a flyer's centre. */
  get positions(): Float64Array {
    return this.#column("positions");
  }

  /** Three numbers for each agent, in m/s. */
  get velocities(): Float64Array {
    return this.#column("velocities");
  }

  /** In degrees from +x, about the up axis. */
  get headings(): Float64Array {
    return this.#column("headings");
  }

  /** In degrees, positive with the nose up. */
  get pitches(): Float64Array {
    return this.#column("pitches");
  }

  /** In degrees, positive with the right wing down. */
  get rolls(): Float64Array {
    return this.#column("rolls");
  }

  /** Indices into `GAITS`. */
  get gaits(): Uint8Array {
    return new Uint8Array(this.#column("gaits"));
  }

  /** From 0 to 1 over a stride or a wing beat. */
  get phases(): Float64Array {
    return this.#column("phases");
  }

  get radii(): Float64Array {
    return this.#column("radii");
  }

  /** From nose to tail. */
  get lengths(): Float64Array {
    return this.#column("lengths");
  }

  /** Three numbers for each agent: where it was before the last step, for drawing between two steps. */
  get previousPositions(): Float64Array {
    return this.#column("previous_positions");
  }

  /** The game's own numbers: 0 until `setTag` gives another. */
  get tags(): BigUint64Array {
    return new BigUint64Array(ask<Uint8Array>(this[SESSION], "tags").buffer);
  }

  /** Indices into `actionNames()`; 0 for none. */
  get actions(): Uint32Array {
    return new Uint32Array(this.#column("actions"));
  }

  /** The seconds for which each agent has played its action. */
  get actionTimes(): Float64Array {
    return this.#column("action_times");
  }

  /** As 0xRRGGBB; -1 for an agent that has been given no `colour`. */
  get colours(): Int32Array {
    return new Int32Array(this.#column("colours"));
  }

  /** 16 hexadecimal digits: the same for the same state, in every language. */
  stateHash(): string {
    return ask(this[SESSION], "hash");
  }

  /** The whole state, for `restore`. */
  snapshot(): Uint8Array {
    return ask(this[SESSION], "snapshot");
  }

  /** Goes back, or on, to a snapshot. A scene's snapshot needs a world of the same scene. */
  restore(snapshot: Uint8Array): void {
    ask(this[SESSION], "restore", new Uint8Array(snapshot));
  }

  /** Gives its memory back now, and not when the garbage collector finds it. */
  free(): void {
    ask(this[SESSION], "free");
  }

  #column(name: string): Float64Array {
    return new Float64Array(ask<Uint8Array>(this[SESSION], { column: name }).buffer);
  }
}
