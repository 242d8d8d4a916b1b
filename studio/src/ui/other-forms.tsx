// The forms for the keys of the scene, of a building and of an order.

import { moved, rotated } from "../scene/areas";
import { KEYS } from "../scene/keys.generated";
import { type Area, rounded, verbOf } from "../scene/model";
import { queueInTurn } from "../scene/orders";
import { type KeyPath, set } from "../scene/toml";
import { scene } from "../sim/playback";
import { reshape, selectedBuilding } from "../tools/building";
import { apply } from "../tools/editing";
import { moveOrderTo } from "../tools/orders";
import { orderStartTimes } from "../tools/state";
import { NumberField, SelectField, Slider, sliderRange, unitOf } from "./controls";

const setter =
  (...path: KeyPath) =>
  (value: unknown) =>
    apply((text) => set(text, path, value));

export function SceneForm() {
  const { duration, seed = KEYS.Scene.seed.default, ground } = scene.value;
  return (
    <>
      <NumberField
        label="Duration"
        unit={unitOf(KEYS.Scene.duration)}
        value={duration}
        onChange={setter("duration")}
      />
      <NumberField label="Seed" value={seed} onChange={setter("seed")} />
      {ground?.size?.map((side, axis) => (
        <NumberField
          key={axis}
          label={axis ? "Depth" : "Width"}
          unit={unitOf(KEYS.Ground.size)}
          value={side}
          onChange={setter("ground", "size", axis)}
        />
      ))}
      {ground?.map && (
        <NumberField
          label="Tile"
          unit={unitOf(KEYS.Ground.tile)}
          value={ground.tile ?? KEYS.Ground.tile.default}
          onChange={setter("ground", "tile")}
        />
      )}
      {ground?.level && (
        <NumberField
          label="Scale"
          value={ground.scale ?? KEYS.Ground.scale.default}
          onChange={setter("ground", "scale")}
        />
      )}
      {ground?.level && (
        <SelectField
          label="Level's up"
          value={ground.up ?? KEYS.Ground.up.default}
          options={["y", "z"]}
          onChange={setter("ground", "up")}
        />
      )}
      <p>
        Drop a level (.obj, .glb) or a tile map (.map) on the page to make it the ground, an SVG to
        make it a formation's shape, or a character (.glb) for a group.
      </p>
    </>
  );
}

export function BuildingForm() {
  const building = selectedBuilding.value;
  if (!building) return <p>It does not stand at this time.</p>;
  const { index, area, height } = building;
  const { circle, box } = area;
  const change = (to: Area) => reshape(index, to);
  return (
    <>
      {(circle ?? box)?.at.slice(0, 2).map((coordinate, axis) => (
        <NumberField
          key={axis}
          label={axis ? "North" : "East"}
          unit="m"
          value={coordinate}
          onChange={(to) => change(moved(area, [0, 0].with(axis, to - coordinate)))}
        />
      ))}
      {circle && (
        <Slider
          label="Radius"
          value={circle.radius}
          range={sliderRange(KEYS.Circle.radius, 0.1, { min: 0.2, max: 20 })}
          onChange={(radius) => change({ circle: { ...circle, radius } })}
        />
      )}
      {box?.size.map((side, axis) => (
        <Slider
          key={axis}
          label={axis ? "Depth" : "Width"}
          value={side}
          range={sliderRange(KEYS.Box.size, 0.1, { min: 0.2, max: 40 })}
          onChange={(to) => change({ box: { ...box, size: box.size.with(axis, to) } })}
        />
      ))}
      {box && (
        <Slider
          label="Angle"
          value={box.angle ?? 0}
          range={sliderRange(KEYS.Box.angle, 1, { min: -180, max: 180 })}
          onChange={(angle) => change(rotated(area, angle - (box.angle ?? 0)))}
        />
      )}
      <Slider
        label="Height"
        value={height}
        range={sliderRange(KEYS.Obstacle.height, 0.5, { min: 0.5, max: 40 })}
        onChange={setter("obstacle", index, "height")}
      />
    </>
  );
}

export function OrderForm({ index }: { index: number }) {
  const order = scene.value.order?.[index];
  if (!order) return null;
  const start = orderStartTimes.value[index] ?? 0;
  const setTime = (time: number) => moveOrderTo(index, start, time);
  if (verbOf(order) === "wait")
    return (
      <>
        <p>
          <b>{order.group}</b>: pause
        </p>
        <NumberField
          label="Lasts"
          unit={unitOf(KEYS.Schedule.wait)}
          value={order.wait ?? 0}
          onChange={setter("order", index, "wait")}
        />
        <p>Its pin on the timeline is where it ends. Drag that to make it longer or shorter.</p>
      </>
    );
  return (
    <>
      <p>
        <b>{order.group}</b>: {verbOf(order)}
      </p>
      <SelectField
        label="Starts"
        value={order.time === undefined ? "in its turn" : "at a time"}
        options={["in its turn", "at a time"]}
        onChange={(choice) =>
          choice === "at a time" ? setTime(rounded(start, 2)) : apply(queueInTurn(index))
        }
      />
      {order.time !== undefined && (
        <NumberField
          label="Time"
          unit={unitOf(KEYS.Schedule.time)}
          value={order.time}
          onChange={setTime}
        />
      )}
      {order.go && (
        <NumberField
          label="Ends facing"
          unit={unitOf(KEYS.Go.facing)}
          value={order.go.facing ?? ""}
          onChange={setter("order", index, "go", "facing")}
        />
      )}
      <p>
        {order.time === undefined
          ? "It starts once the group has done its earlier orders, if it has any."
          : "Drag it along the timeline, or move it with the arrow keys."}
      </p>
    </>
  );
}
