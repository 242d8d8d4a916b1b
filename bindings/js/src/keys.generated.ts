// Made from the declared keys by `scripts/renew keys`. Do not edit.

import type { GroupName, Point, Spread } from "./types.js";

/** A part of the ground. */
export type Area = ({
  /** A disc. */
  circle: {
    /** Its centre. */
    at: Point;
    /** From its centre to its edge. From 0.001 to 100000 m. */
    radius: number;
  };
} | {
  /** A rectangle. */
  box: {
    /** Its centre. */
    at: Point;
    /** `[width, depth]`. From 0.001 to 100000 m. */
    size: ArrayLike<number>;
    /** How far it is turned. In degrees. Default: 0. */
    angle?: number;
  };
} | {
  /** A polygon that does not cross itself. */
  polygon: Point[];
});

/** Where agents could walk if there were no obstacles. */
export type Ground = ({
  /** A rectangle centred on the origin: `[width, depth]`. From 0.001 to 100000 m. */
  size: ArrayLike<number>;
} | {
  /** A polygon that does not cross itself. */
  outline: Point[];
} | {
  /** A Moving AI tile map. */
  map: string;
  /** The width of the map's tiles. From 0.01 to 100000 m. Default: 1. */
  tile?: number;
} | {
  /** A 3D level: an .obj, .glb, .gltf or .navmesh file. */
  level: string;
  /** The axis that is up in the level's file. Default: "y". */
  up?: "y" | "z";
  /** Metres for each of the level's units. From 0.000001 to 1000000. Default: 1. */
  scale?: number;
  /** The nodes, objects or groups of the file that are no part of the level. */
  leave_out?: string[];
} | {
  /** A 3D level's triangles, wound as is usual for the axes. */
  triangles: [Point, Point, Point][];
}) & {
  /** The height below which flyers keep. From -100000 to 100000 m. */
  ceiling?: number;
};

/** Something solid that stands on an area. */
export type Obstacle = Area & {
  /** For a scene's edits, and in glTF and USD. */
  name?: string;
  /** The height of its foot. From -100000 to 100000 m. Default: on the ground. */
  base?: number;
  /** Its height above its foot. Walkers pass under what is above their heads. From 0.001 to 100000 m. Default: 3. */
  height?: number;
};

/** An area that paths avoid, prefer or may not enter. */
export type Zone = Area & {
  /** Each metre in the zone counts as this many. From 0.01 to 1000. Default: 1. */
  cost?: number;
  /** The groups for which the zone is an obstacle. */
  closed_to?: GroupName | GroupName[];
};

/** Joins two points that the ground does not. */
export interface Link {
  /** Its two points. */
  ends: [Point, Point];
  /** If true, it leads only from the first end to the second. Default: false. */
  one_way?: boolean;
  /** Each metre of the link counts as this many. From 1 to 1000. Default: 1. */
  cost?: number;
}

/** Where a formation's members stand, in its own frame under any axes: x forward and y left. */
export type Shape = {
  /** Ranks, filled from the front. */
  kind: "block";
  /** How many members stand abreast. From 1 to 4000000. Default: as many as there are ranks. */
  files?: number;
} | {
  /** Ranks of 1, 2, 3 and more members. */
  kind: "wedge";
} | {
  /** One circle. */
  kind: "ring";
} | {
  /** Members stand abreast. */
  kind: "line";
  /** How many members stand behind each other. From 1 to 4000000. Default: 1. */
  ranks?: number;
} | {
  /** Members stand one behind the other. */
  kind: "column";
  /** How many members stand abreast. From 1 to 4000000. Default: 1. */
  files?: number;
} | {
  /** Rings within rings. */
  kind: "disc";
} | {
  /** A hollow square. */
  kind: "square";
  /** How many members deep its sides are. From 1 to 4000000. Default: 1. */
  ranks?: number;
} | {
  /** The slots as they are listed. */
  kind: "points";
  /** In metres, with x forward and y left. */
  points: Point[];
} | {
  /** A polygon less its holes, filled evenly. */
  kind: "outline";
  /** The corners, in metres from the centre. */
  outline: Point[];
  /** The polygons that are left out. */
  holes?: Point[][];
} | {
  /** Letters, filled evenly. */
  kind: "text";
  /** The letters. */
  text: string;
  /** A TrueType or OpenType file. */
  font?: string;
} | {
  /** What is drawn in an SVG file, filled evenly. */
  kind: "svg";
  /** The file's name. */
  file: string;
} | {
  /** What is drawn in a PNG or JPEG file, filled evenly. */
  kind: "image";
  /** The file's name. */
  file: string;
};

/** One of a flock's three rules. A key that is not given stays as it is. */
export interface Rule {
  /** A member reacts to the neighbours within this distance. From 0 to 1000 m. */
  radius?: number;
  /** How strongly it reacts. 0 switches the rule off. From 0 to 10. Default: 1. */
  weight?: number;
}

/** The keys of a group that can change at any time. A key that is not given stays as it is. */
export interface Settings {
  /** Each body's radius in metres, or `[low, high]` from which each member draws its own. From 0.01 to 100 m. Default: 0.3. */
  radius?: Spread;
  /** Each body's height. From 0.01 to 1000 m. Default: 1.8. */
  height?: number;
  /** Each body's length from nose to tail. Its width is twice its radius. From 0.02 to 1000 m. Default: its width, and in a herd 3.5 radii. */
  length?: number;
  /** The highest step that a member takes in a level, in metres. From 0 to 1000 m. Default: 0.4. */
  climb?: number;
  /** The steepest ground that a member takes in a level, or a flyer's steepest climb and dive, in degrees. From 1 to 85 degrees. Default: 45, and for a flyer 30. */
  slope?: number;
  /** The speed that members keep, in m/s, or `[low, high]` from which each draws its own. From 0.01 to 100 m/s. Default: 1.4. */
  speed?: Spread;
  /** The speed that a member never exceeds, even when it hurries or is pushed. From 0.01 to 200 m/s. Default: 1.6 times `speed`. */
  max_speed?: number;
  /** How hard a member speeds up, brakes and swerves. Only a contact stops it more sharply. From 0.01 to 10000 m/s². Default: 3 times `speed` a second, and at least 3. */
  acceleration?: number;
  /** How fast a member's body turns. From 1 to 100000 degrees a second. Default: 360, and in a flock or a herd 150. */
  turn_rate?: number;
  /** A member's tightest turn. With 0 it turns on the spot. From 0 to 1000 m. Default: 0. */
  turn_radius?: number;
  /** The share of its speed at which a member moves across its heading; 0 for a vehicle or a horse. From 0 to 1. Default: 0.5, and with a `turn_radius` 0. */
  sidestep?: number;
  /** The share of its speed at which a member moves backwards. From 0 to 1. Default: 0.5. */
  reverse?: number;
  /** Who gives way when two agents meet: each step down gives way twice as much. From -10 to 10. Default: 0. */
  priority?: number;
  /** If false, members keep their course and other agents make way. Default: true. */
  yields?: boolean;
  /** The distance between a formation's neighbours, or the least distance between centres in a herd, in metres. From 0.02 to 1000 m. Default: 1.2, or 4 radii or a length and a radius if that is more; in a herd 3 radii, or 0.85 of its length if that is more. Only for a formation or a herd. */
  spacing?: number;
  /** How firmly a formation's springs hold. From 0 to 10. Default: 1. Only for a formation. */
  stiffness?: number;
  /** How loosely a formation keeps its shape, between a parade and a mob. From 0 to 1. Default: 0. Only for a formation. */
  looseness?: number;
  /** How a formation gets back into shape. Default: "lloyd". Only for a formation. */
  recovery?: "lloyd" | "slots";
  /** If true, members walk from tile to tile, whatever their order. Default: false. Only for a crowd or a flock or a herd. */
  tiles?: boolean;
  /** Makes a flock fly. It starts between these two heights, in metres, and tends to stay there. From -100000 to 100000 m. Only for a flock. */
  altitude?: [number, number];
  /** Each member's field of view. From 0 to 360 degrees. Default: 270. Only for a flock. */
  view?: number;
  /** How a flock's members keep apart from neighbours on all sides. Default: { radius = 3 }. Only for a flock. */
  separation?: Rule;
  /** How a flock's members match the velocity of the neighbours in view. Default: { radius = 6 }. Only for a flock. */
  alignment?: Rule;
  /** How a flock's members turn towards the centre of the neighbours in view. Default: { radius = 6 }. Only for a flock. */
  cohesion?: Rule;
  /** The most neighbours that a member reacts to. Among more, it looks less far. From 1 to 4000000. Default: 32. Only for a flock. */
  neighbours?: number;
  /** How sluggishly members answer the flock's rules and orders. From 0.1 to 100. Default: 1. Only for a flock. */
  mass?: number;
  /** The time between a member's looks at its neighbours. From 0 to 60 s. Default: 0.1. Only for a flock. */
  think?: number;
  /** If true, one member takes the group's orders and the rest follow it. Default: false. Only for a flock. */
  leader?: boolean;
  /** How restless a herd is. From 0 to 10. Default: 1. Only for a herd. */
  jostle?: number;
  /** The groups from which members run. */
  fears?: GroupName | GroupName[];
  /** Members run from feared groups and from shepherds within this distance. From 0 to 10000 m. Default: 10. */
  fear?: number;
  /** A crowd walks in parties of this many, or of `[low, high]`, side by side where there is room. From 1 to 12. Default: 1. Only for a crowd. */
  party?: Spread;
  /** What members are drawn in, as in "#C8402B", or a list that is dealt out among them. */
  colour?: string | string[];
}

/** A group to be added to a world: its members and where they start. */
export interface Group extends Settings {
  /** By which calls can name it. */
  name?: string;
  /** How its members move together. */
  kind: "crowd" | "formation" | "flock" | "herd";
  /** How many members it has. From 0 to 4000000. Default: the number of `positions`. */
  count?: number;
  /** One member starts at each of these points. */
  positions?: Point[] | string;
  /** Its members start at random in this area. */
  area?: Area;
  /** Its centre at the start. */
  at?: Point;
  /** Where it faces at the start. In degrees. Default: 0. */
  facing?: number;
  /** Where its members stand. Default: a square block. Only for a formation. */
  shape?: Shape;
  /** If true, a flock that flies starts as if it had landed. Default: false. Only for a flock. */
  perched?: boolean;
  /** With the world's seed, decides all that is random about its members. */
  seed?: number;
  /** The time at which it enters. From 0 to 1000000000 s. Default: the start. */
  from?: number;
  /** Its members enter one by one, at this rate. From 0.001 to 100000 members a second. */
  rate?: number;
  /** The time at which its members stop entering. From 0 to 1000000000 s. */
  until?: number;
}

/** A part of a shape, as its members see it. */
export type Part = "front" | "rear" | "left" | "right" | "flanks" | "centre" | "edge";

/** An order to go somewhere. It has one of `to`, `each` and `nearest`, or a curve to go `along`. */
export interface Go {
  /** The goal. */
  to?: Point;
  /** One goal for each member. */
  each?: Point[];
  /** Each member takes the goal with the shortest path. */
  nearest?: Point[];
  /** The points of a smooth curve to follow. */
  along?: Point[] | string;
  /** How wide a crowd on a curve is. From 0 to 100000 m. Default: from the crowd's size. */
  width?: number;
  /** Points to pass first. */
  via?: Point[];
  /** Where to face at the end. In degrees. Default: the direction of arrival. */
  facing?: number;
  /** Each member leaves the world once it is this close to its goal. From 0 to 100000 m. */
  leave?: number;
  /** All arrive this long after the order. From 0 to 86400 s. */
  duration?: number;
}

/** An order to a formation to change its shape or its front. What is not given stays as it is. */
export interface Form {
  /** The new shape. */
  shape?: Shape;
  /** The new distance between neighbours. From 0.02 to 1000 m. */
  spacing?: number;
  /** The new front. In degrees. */
  facing?: number;
  /** All members arrive together, this long after the order. From 0 to 86400 s. */
  duration?: number;
  /** If true, the formation marches on meanwhile, and the order interrupts nothing. Default: false. */
  marching?: boolean;
}

/** What a group, a selection or one agent is told to do: one verb, and how to carry it out. */
export type Order = ({
  /** Go somewhere. */
  go: Go;
} | {
  /** Be at each `[time, x, y]`. */
  track: [time: number, ...point: number[]][] | string;
} | {
  /** Change the group's settings. This interrupts nothing. */
  set: Settings;
} | {
  /** Stop. */
  halt: true;
} | {
  /** Change a formation's shape or front. */
  form: Form;
} | {
  /** Go round a pattern, again and again. */
  patrol: {
    /** The pattern's corners. */
    points: Point[];
    /** If true, agents step from tile to tile. Default: false. */
    tiles?: boolean;
    /** If true, the pattern is moved so that it starts where each agent stands. Default: false. */
    normalised?: boolean;
  };
} | {
  /** Stroll about in an area. */
  wander: Area;
} | {
  /** A flock lands in an area, on the ground or on what stands on it. */
  land: Area;
} | {
  /** Play an action on the spot. */
  act: {
    /** Any name. Muster's figures know `fight`, `fall`, `cheer`, `wave`, `talk` and `sit`. */
    action: string;
    /** The action is repeated, or held, for this long. From 0 to 86400 s. Default: once, or while it is held. */
    duration?: number;
    /** If true, the action's end is held until the next order. Default: true for `fall` and `sit`. */
    hold?: boolean;
    /** If true, those who fall stay down through later orders, as those who fall in a fight do. Default: false. */
    for_good?: boolean;
  };
} | {
  /** Close with another group, and fight where the two meet. */
  fight: {
    /** The enemy. */
    group: GroupName;
    /** The chance a second that one of those ordered falls while it fights. From 0 to 1. Default: 0. */
    losses?: number;
  };
} | {
  /** Run away, each for itself. */
  flee: {
    /** The group or the point to run from. */
    from: GroupName | Point;
  };
} | {
  /** Some members join another group, which a scene makes if it is new. */
  split: {
    /** The group that the members join. */
    into: GroupName;
    /** How many members go. From 0 to 4000000. */
    count: number;
    /** The part of the shape in which they stand. */
    part: Part;
  };
} | {
  /** All members join another group. */
  merge: {
    /** The group that the members join. */
    into: GroupName;
  };
} | {
  /** Some members keep to a part of any shape. */
  role: {
    /** The part of the shape that the members keep to. Default: any. */
    part?: Part;
    /** The first of the members, counted by id from 0. Default: 0. */
    first?: number;
    /** How many members take the role. */
    count: number;
  };
} | {
  /** As shepherds, bring a herd in. */
  drive: {
    /** The herd, or a flock on the ground. */
    herd: GroupName;
    /** The pen. */
    into: Area;
  };
} | {
  /** Each member goes after the nearest member of this group. */
  chase: GroupName;
} | {
  /** Follow another agent. */
  follow: ({
    /** The leader's group. */
    group: GroupName;
    /** Which of that group's members leads, counted by id from 0. Default: 0. */
    member?: number;
  } | {
    /** The leader's id. */
    agent: number;
  }) & {
    /** How far behind the leader to keep. From 0 to 100000 m. Default: 2. */
    distance?: number;
  };
} | {
  /** Move at this velocity, as far as walls and other agents allow. From -1000000 to 1000000 m/s. */
  steer: Point;
}) & {
  /** The speed for this order alone. From 0.01 to 100 m/s. */
  speed?: number;
  /** The order is only for these members, counted from 0. From 0 to 4000000. */
  members?: number | number[];
  /** The order is only for this share of the members, drawn at random. From 0 to 1. */
  share?: number;
  /** The order is only for those who are in this area when it is given. */
  within?: Area;
  /** Each starts after a random delay of up to this long. From 0 to 86400 s. */
  stagger?: number;
  /** Each starts when a wave reaches it. */
  ripple?: {
    /** Where the wave starts. */
    from: Point;
    /** How fast it spreads. From 0.01 to 10000 m/s. Default: 10. */
    speed?: number;
  };
  /** Each starts when this first holds for it. */
  when?: ({
    /** A member of this group comes near. */
    near: GroupName;
    /** How near, from centre to centre. From 0.01 to 10000 m. Default: 5. */
    distance?: number;
  } | {
    /** The member is in this area. */
    enters: Area;
  });
  /** If true, the order waits until the agents are done with their earlier orders. Default: false. */
  queue?: boolean;
  /** The agents march in this shape, whatever their groups. */
  formation?: Shape;
  /** Each agent stops while a member of another group is near. */
  stop_for?: {
    /** Their group. */
    group: GroupName;
    /** How near one has to be, from centre to centre. From 0.01 to 10000 m. */
    range: number;
  };
};
