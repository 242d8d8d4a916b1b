// The keys of the scene, of a building and of an order.

import { moved, turned } from "../scene/areas";
import { reshape } from "../scene/buildings";
import { retime } from "../scene/groups";
import { type Area, verbOf } from "../scene/model";
import { type Path, set } from "../scene/toml";
import { scene } from "../sim/playback";
import { chosenBuilding } from "../tools/building";
import { apply, starts } from "../tools/state";
import { Amount, Choice, Slider } from "./controls";

const setter =
  (...path: Path) =>
  (value: unknown) =>
    apply((text) => set(text, path, value));

export function SceneForm() {
  const { duration, seed = 0, ground } = scene.value;
  return (
    <>
      <Amount label="Duration" unit="s" value={duration} onChange={setter("duration")} />
      <Amount label="Seed" value={seed} onChange={setter("seed")} />
      {ground?.size?.map((side, axis) => (
        <Amount
          key={axis}
          label={axis ? "Depth" : "Width"}
          unit="m"
          value={side}
          onChange={setter("ground", "size", axis)}
        />
      ))}
      {ground?.level && (
        <Choice
          label="Level's up"
          value={ground.up ?? "y"}
          options={["y", "z"]}
          onChange={setter("ground", "up")}
        />
      )}
      <p>
        Drop a level (.obj, .glb) or a tile map (.map) on the page to make it the ground, or an SVG
        to make it a formation's shape.
      </p>
    </>
  );
}

export function BuildingForm() {
  const building = chosenBuilding.value;
  if (!building) return <p>It does not stand at this time.</p>;
  const { index, area, height } = building;
  const { circle, box } = area;
  const change = (to: Area) => apply(reshape(index, to));
  return (
    <>
      {(circle ?? box)?.at.slice(0, 2).map((place, axis) => (
        <Amount
          key={axis}
          label={axis ? "North" : "East"}
          unit="m"
          value={place}
          onChange={(to) => change(moved(area, [0, 0].with(axis, to - place)))}
        />
      ))}
      {circle && (
        <Slider
          label="Radius"
          value={circle.radius}
          scale={[0.2, 20, 0.1, "m"]}
          onChange={(radius) => change({ circle: { ...circle, radius } })}
        />
      )}
      {box?.size.map((side, axis) => (
        <Slider
          key={axis}
          label={axis ? "Depth" : "Width"}
          value={side}
          scale={[0.2, 40, 0.1, "m"]}
          onChange={(to) => change({ box: { ...box, size: box.size.with(axis, to) } })}
        />
      ))}
      {box && (
        <Slider
          label="Angle"
          value={box.angle ?? 0}
          scale={[-180, 180, 1, "°"]}
          onChange={(angle) => change(turned(area, angle - (box.angle ?? 0)))}
        />
      )}
      <Slider
        label="Height"
        value={height}
        scale={[0.5, 40, 0.5, "m"]}
        onChange={setter("obstacle", index, "height")}
      />
    </>
  );
}

export function OrderForm({ index }: { index: number }) {
  const order = scene.value.order?.[index];
  if (!order) return null;
  const setTime = (time?: number) => apply(retime(index, time));
  const start = starts.value[index] ?? 0;
  return (
    <>
      <p>
        <b>{order.group}</b>: {verbOf(order)}
      </p>
      <Choice
        label="Starts"
        value={order.time === undefined ? "in its turn" : "at a time"}
        options={["in its turn", "at a time"]}
        onChange={(choice) =>
          setTime(choice === "at a time" ? Number(start.toFixed(1)) : undefined)
        }
      />
      {order.time !== undefined && (
        <Amount label="Time" unit="s" value={order.time} onChange={setTime} />
      )}
      {order.go && (
        <Amount
          label="Ends facing"
          unit="°"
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
