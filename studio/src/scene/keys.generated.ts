// Made from the declared keys by `scripts/renew keys`. Do not edit.

/** By table and key: the range, the unit and the default, as far as the key has them. */
export const KEYS = {
  Act: {
    duration: { min: 0, max: 86400, unit: "s" },
    for_good: { default: false },
  },
  Box: {
    size: { min: 0.001, max: 100000, unit: "m" },
    angle: { min: -36000, max: 36000, unit: "degrees", default: 0 },
  },
  Camera: {
    offset: { default: [0, -25, 12] },
    lens: { min: 4, max: 2000, unit: "mm", default: 35 },
    aspect: { min: 0.25, max: 4, unit: "", default: 1.7777777777777777 },
    lag: { min: 0, max: 60, unit: "s", default: 0.5 },
  },
  CameraKeyframe: {
    time: { min: 0, max: 86400, unit: "s" },
  },
  Circle: {
    radius: { min: 0.001, max: 100000, unit: "m" },
  },
  Cue: {
    members: { min: 0, max: 4000000, unit: "" },
    share: { min: 0, max: 1, unit: "" },
    stagger: { min: 0, max: 86400, unit: "s" },
  },
  Edit: {
    time: { min: 0, max: 86400, unit: "s" },
  },
  Fight: {
    losses: { min: 0, max: 1, unit: "", default: 0 },
  },
  Follow: {
    member: { default: 0 },
    distance: { min: 0, max: 100000, unit: "m", default: 2 },
  },
  Form: {
    spacing: { min: 0.02, max: 1000, unit: "m" },
    facing: { min: -36000, max: 36000, unit: "degrees" },
    duration: { min: 0, max: 86400, unit: "s" },
    marching: { default: false },
  },
  Go: {
    width: { min: 0, max: 100000, unit: "m" },
    facing: { min: -36000, max: 36000, unit: "degrees" },
    leave: { min: 0, max: 100000, unit: "m" },
    duration: { min: 0, max: 86400, unit: "s" },
  },
  Ground: {
    size: { min: 0.001, max: 100000, unit: "m" },
    tile: { min: 0.01, max: 100000, unit: "m", default: 1 },
    up: { default: "y" },
    scale: { min: 0.000001, max: 1000000, unit: "", default: 1 },
    ceiling: { min: -100000, max: 100000, unit: "m" },
  },
  Group: {
    count: { min: 0, max: 4000000, unit: "" },
    facing: { min: -36000, max: 36000, unit: "degrees", default: 0 },
    perched: { default: false },
    from: { min: 0, max: 1000000000, unit: "s" },
    rate: { min: 0.001, max: 100000, unit: "members a second" },
    until: { min: 0, max: 1000000000, unit: "s" },
  },
  Lifetime: {
    from: { min: 0, max: 86400, unit: "s", default: 0 },
    until: { min: 0, max: 86400, unit: "s" },
  },
  Link: {
    one_way: { default: false },
    cost: { min: 1, max: 1000, unit: "", default: 1 },
  },
  Look: {
    scale: { min: 0.01, max: 100, unit: "", default: [1, 1] },
    colour_from_drawing: { default: false },
  },
  Model: {
    size: { min: 0.001, max: 1000, unit: "m" },
  },
  Mount: {
    share: { min: 0.001, max: 1000, unit: "", default: 1 },
  },
  Obstacle: {
    base: { min: -100000, max: 100000, unit: "m" },
    height: { min: 0.001, max: 100000, unit: "m", default: 3 },
  },
  Order: {
    speed: { min: 0.01, max: 100, unit: "m/s" },
  },
  Patrol: {
    tiles: { default: false },
    normalised: { default: false },
  },
  Retouch: {
    members: { min: 0, max: 1000000000, unit: "" },
    hide: { default: false },
    delay: { min: 0, max: 600, unit: "s", default: 0 },
    scale: { min: 0.01, max: 100, unit: "", default: 1 },
  },
  Ripple: {
    speed: { min: 0.01, max: 10000, unit: "m/s", default: 10 },
  },
  Role: {
    first: { default: 0 },
  },
  Rule: {
    radius: { min: 0, max: 1000, unit: "m" },
    weight: { min: 0, max: 10, unit: "", default: 1 },
  },
  Scene: {
    duration: { min: 0, max: 86400, unit: "s" },
    version: { default: 1 },
    fps: { min: 0.001, max: 1000, unit: "frames a second", default: 30 },
    preroll: { min: 0, max: 86400, unit: "s", default: 0 },
    step: { min: 0.001, max: 1, unit: "s", default: 0.03333333333333333 },
    seed: { default: 0 },
  },
  Schedule: {
    time: { min: 0, max: 86400, unit: "s" },
    wait: { min: 0, max: 86400, unit: "s", default: 0 },
  },
  Settings: {
    radius: { min: 0.01, max: 100, unit: "m", default: 0.3 },
    height: { min: 0.01, max: 1000, unit: "m", default: 1.8 },
    length: { min: 0.02, max: 1000, unit: "m" },
    climb: { min: 0, max: 1000, unit: "m", default: 0.4 },
    slope: { min: 1, max: 85, unit: "degrees", default: 45 },
    speed: { min: 0.01, max: 100, unit: "m/s", default: 1.4 },
    max_speed: { min: 0.01, max: 200, unit: "m/s" },
    acceleration: { min: 0.01, max: 10000, unit: "m/s²" },
    turn_rate: { min: 1, max: 100000, unit: "degrees a second", default: 360 },
    turn_radius: { min: 0, max: 1000, unit: "m", default: 0 },
    sidestep: { min: 0, max: 1, unit: "", default: 0.5 },
    reverse: { min: 0, max: 1, unit: "", default: 0.5 },
    priority: { min: -10, max: 10, unit: "", default: 0 },
    yields: { default: true },
    spacing: { min: 0.02, max: 1000, unit: "m", default: 1.2 },
    stiffness: { min: 0, max: 10, unit: "", default: 1 },
    looseness: { min: 0, max: 1, unit: "", default: 0 },
    recovery: { default: "lloyd" },
    tiles: { default: false },
    altitude: { min: -100000, max: 100000, unit: "m" },
    view: { min: 0, max: 360, unit: "degrees", default: 270 },
    separation: { default: { radius: 3 } },
    alignment: { default: { radius: 6 } },
    cohesion: { default: { radius: 6 } },
    neighbours: { min: 1, max: 4000000, unit: "", default: 32 },
    mass: { min: 0.1, max: 100, unit: "", default: 1 },
    think: { min: 0, max: 60, unit: "s", default: 0.1 },
    leader: { default: false },
    jostle: { min: 0, max: 10, unit: "", default: 1 },
    fear: { min: 0, max: 10000, unit: "m", default: 10 },
    party: { min: 1, max: 12, unit: "", default: 1 },
  },
  Split: {
    count: { min: 0, max: 4000000, unit: "" },
  },
  StopFor: {
    range: { min: 0.01, max: 10000, unit: "m" },
  },
  Trigger: {
    distance: { min: 0.01, max: 10000, unit: "m", default: 5 },
  },
  UsdAsset: {
    size: { min: 0.000001, max: 1000000, unit: "", default: 1.8 },
    up: { default: "y" },
  },
  Zone: {
    cost: { min: 0.01, max: 1000, unit: "", default: 1 },
  },
} as const;

export const VERBS = ["go", "track", "set", "halt", "form", "patrol", "wander", "land", "act", "fight", "flee", "split", "merge", "role", "drive", "chase", "follow"] as const;

/** The keys whose values name groups. */
export const GROUP_NAME_KEYS: readonly string[] = ["chase", "closed_to", "fears", "follow", "from", "group", "herd", "into", "look_at", "near"];
