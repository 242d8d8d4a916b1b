import { ask, init, toJson } from "./engine.js";
import { type Fault, MusterError } from "./error.js";
import { beside, type Files, read } from "./files.js";
import type * as Keys from "./keys.generated.js";
import { SESSION, State } from "./state.js";
import type * as Types from "./types.js";

export interface Options {
  /** The axes of all that goes in and comes out: `z_up` unless given. Scene files keep z up. */
  axes?: Types.Axes;
  /** Decides all that is random, and replaces a scene's own. */
  seed?: number;
  files?: Files;
}

/** Makes a world of a session that `open` asks the engine for. */
const OPEN = Symbol("open");

/** A ground, its obstacles, and the groups that move on it. */
export class World extends State {
  /** An empty world, on an endless plane unless it is given a ground. */
  constructor(options: Options & { ground?: Keys.Ground } = {}) {
    const { axes = "z_up", files, ...keys } = options;
    const build = (session: number) => ask(session, { build: { json: toJson(keys), axes } }, files);
    super((options as { [OPEN]?: typeof build })[OPEN] ?? build);
  }

  /** The scene with this text. Messages call it `name`. */
  static fromScene(text: string | Uint8Array, options: Options & { name?: string } = {}): World {
    const { axes = "z_up", name = "scene.toml", seed, files } = options;
    return opened((id) => ask(id, { load: { name, seed, axes } }, { ...files, [name]: text }));
  }

  /** The scene at this address, or in Node this path, with the files that it names. */
  static async load(place: string | URL, options: Options = {}): Promise<World> {
    const [text] = await Promise.all([read(place), init()]);
    const files = new Map(Object.entries(options.files ?? {}));
    for (;;) {
      try {
        return World.fromScene(text, {
          ...options,
          name: `${place}`,
          files: Object.fromEntries(files),
        });
      } catch (error) {
        if (!(error instanceof MusterError) || error.missing === null) throw error;
        files.set(error.missing, await read(beside(place, error.missing)));
      }
    }
  }

  /** A copy that goes on by itself. */
  clone(): World {
    return opened((session) => ask(session, { copy: { of: this[SESSION] } }));
  }

  /** Advances by `dt` seconds, or by 1/30. A scene gives its orders, and keeps to its own step. */
  step(dt?: number): void {
    ask(this[SESSION], { step: { dt } });
  }

  /** Plays a scene on to its next frame, which the arrays then show. False after the last. */
  nextFrame(): boolean {
    return ask(this[SESSION], "nextFrame");
  }

  /** Adds a group and gives its id. `files` has those that its shape or positions name. */
  addGroup(group: Keys.Group, files?: Files): number {
    return this.#call("add_group", group, files);
  }

  /** Builds and keeps the navigation meshes for such a group, without adding it. */
  prepare(group: Keys.Group, files?: Files): void {
    this.#call("prepare", group, files);
  }

  /** Sets how many polygons the path searches of one step may enter. None restores the default. */
  setPathBudget(polygons?: number): void {
    this.#call("set_path_budget", { polygons });
  }

  /** Whether an agent waits for a path search that the last step had no budget left for. */
  isPathPending(agent: number): boolean {
    return this.#call("is_path_pending", { agent });
  }

  removeGroup(group: Types.GroupName): void {
    this.#call("remove_group", { group });
  }

  addAgent(group: Types.GroupName, at: Types.Point): number {
    return this.#call("add_agent", { group, at });
  }

  removeAgents(agents: ArrayLike<number>): void {
    this.#call("remove_agents", { agents });
  }

  /** Puts an agent somewhere else, at rest. It keeps its order. */
  teleport(agent: number, to: Types.Point): void {
    this.#call("teleport", { agent, to });
  }

  /**
   * Moves each agent by its vector, as far as walls and other bodies allow. Its order goes on.
   * `vectors` has three numbers for each agent, or two on the ground.
   */
  push(agents: ArrayLike<number>, vectors: ArrayLike<number>): void {
    this.#apply("push", agents, vectors);
  }

  /** In the next step, each agent desires its velocity instead of what its order asks for. */
  setDesiredVelocities(agents: ArrayLike<number>, velocities: ArrayLike<number>): void {
    this.#apply("set_desired_velocities", agents, velocities);
  }

  /** In the next step, each agent adds its velocity to what its order asks for. */
  addDesiredVelocities(agents: ArrayLike<number>, velocities: ArrayLike<number>): void {
    this.#apply("add_desired_velocities", agents, velocities);
  }

  /** Stops the agents where they are. They keep their orders. */
  pause(who: Types.Who): void {
    this.#call("pause", { who });
  }

  resume(who: Types.Who): void {
    this.#call("resume", { who });
  }

  isPaused(agent: number): boolean {
    return this.#call("is_paused", { agent });
  }

  /** Takes an agent off the ground and puts it at a point. Call it again to carry the agent on. */
  lift(agent: number, to: Types.Point): void {
    this.#call("lift", { agent, to });
  }

  /** Puts a lifted agent back on the ground. Its order goes on from there. */
  setDown(agent: number, at: Types.Point): void {
    this.#call("set_down", { agent, at });
  }

  isLifted(agent: number): boolean {
    return this.#call("is_lifted", { agent });
  }

  /** Gives an agent a number of the game's own, of 64 bits. Snapshots keep it. */
  setTag(agent: number, tag: bigint | number): void {
    this.#call("set_tag", { agent, tag: `${tag}` });
  }

  /** How many queued orders an agent has yet to start. */
  queueLength(agent: number): number {
    return this.#call("queue_length", { agent });
  }

  /** The names of the numbers in `actions`. The first is empty. */
  actionNames(): string[] {
    return this.#call("action_names");
  }

  /** Adds triangles to the level, and gives the piece's id. They take effect once they are baked. */
  addPiece(triangles: Types.Triangle[]): number {
    return this.#call("add_piece", { triangles });
  }

  replacePiece(id: number, triangles: Types.Triangle[]): void {
    this.#call("replace_piece", { id, triangles });
  }

  removePiece(id: number): void {
    this.#call("remove_piece", { id });
  }

  /** Whether an edit of a piece has yet to take effect. */
  isBaking(): boolean {
    return this.#call("is_baking");
  }

  /** Lets all edits of pieces take effect now, however long their bake takes. */
  finishBaking(): void {
    this.#call("finish_baking");
  }

  /** Agents that stand there walk out. */
  addObstacle(obstacle: Keys.Obstacle): number {
    return this.#call("add_obstacle", obstacle);
  }

  /** Moves, turns or resizes an obstacle. */
  replaceObstacle(id: number, obstacle: Keys.Obstacle): void {
    this.#call("replace_obstacle", { ...obstacle, id });
  }

  removeObstacle(id: number): void {
    this.#call("remove_obstacle", { id });
  }

  addZone(zone: Keys.Zone): number {
    return this.#call("add_zone", zone);
  }

  removeZone(id: number): void {
    this.#call("remove_zone", { id });
  }

  addLink(link: Keys.Link): number {
    return this.#call("add_link", link);
  }

  removeLink(id: number): void {
    this.#call("remove_link", { id });
  }

  /** A number is a group; one agent is a list of one. */
  order(who: Types.Who, order: Keys.Order, files?: Files): void {
    this.#call("order", { ...order, who }, files);
  }

  /** Whether each of the agents that can do so has arrived or left. */
  isDone(who: Types.Who): boolean {
    return this.#call("is_done", { who });
  }

  groups(): { id: number; name: string | null }[] {
    return this.#call("groups");
  }

  members(group: Types.GroupName): number[] {
    return this.#call("members", { group });
  }

  obstacles(): (Keys.Obstacle & { id: number })[] {
    return this.#call("obstacles");
  }

  /** An agent's row in the arrays. It holds until an agent leaves. */
  indexOf(agent: number): number {
    return this.#call("index_of", { agent });
  }

  /** Nearest first. */
  agentsNear(at: Types.Point, distance: number): number[] {
    return this.#call("agents_near", { at, distance });
  }

  /** The path that an agent has yet to go. */
  route(agent: number): Types.Route {
    return this.#call("route", { agent });
  }

  /** The link that an agent is on, and how far along it is, from 0 to 1. */
  crossing(
    agent: number,
  ): { link: number; ends: [Types.Vector, Types.Vector]; progress: number } | null {
    return this.#call("crossing", { agent });
  }

  /** The shortest path, if there is one. */
  path(from: Types.Point, to: Types.Point, body?: Types.Body): Types.Route | null {
    return this.#call("path", { ...body, from, to });
  }

  /** The nearest point where a body can stand. */
  nearest(at: Types.Point, body?: Types.Body): Types.Vector | null {
    return this.#call("nearest", { ...body, at });
  }

  /** Where a wall stops a body that walks straight, if one does. */
  raycast(
    from: Types.Point,
    to: Types.Point,
    body?: Types.Body,
  ): { at: Types.Vector; normal: Types.Vector } | null {
    return this.#call("raycast", { ...body, from, to });
  }

  /** What happened in the last step. */
  events(): Types.WorldEvent[] {
    return this.#call("events");
  }

  /** What is unlikely to go as the scene means it. */
  warnings(): Fault[] {
    return this.#call("warnings");
  }

  /** A scene's timing, or null for a world that was built by calls. */
  scene(): { fps: number; frames: number; step: number } | null {
    return this.#call("scene");
  }

  #apply(method: string, agents: ArrayLike<number>, vectors: ArrayLike<number>): void {
    const numbers = new Float64Array(agents.length + vectors.length);
    numbers.set(agents);
    numbers.set(vectors, agents.length);
    ask(
      this[SESSION],
      { vectors: { method, count: agents.length } },
      new Uint8Array(numbers.buffer),
    );
  }

  #call<T>(method: string, keys: object = {}, files?: Files): T {
    return ask(this[SESSION], { call: { method, json: toJson(keys) } }, files);
  }
}

/** @internal */
export function opened(open: (session: number) => void): World {
  return new World({ [OPEN]: open } as Options);
}
