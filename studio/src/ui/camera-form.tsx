// The form for a camera's keys.

import { setCameraMount } from "../scene/cameras";
import { KEYS } from "../scene/keys.generated";
import { set } from "../scene/toml";
import { centroidOf, heightOf } from "../sim/agents";
import { accepted, frame, scene } from "../sim/playback";
import { apply } from "../tools/editing";
import { SelectField, Slider, sliderRange, TextField } from "./controls";

const [NO_GROUP, FIXED_POINT] = ["(nothing)", "(a point)"];

export function CameraForm({ index }: { index: number }) {
  const [camera, pose] = [scene.value.camera?.[index], frame.value?.views[index]];
  const { groups = [], cameras = [] } = accepted.value?.sceneInfo ?? {};
  if (!camera || !pose) return null;
  const setKey = (key: string, value: unknown) =>
    apply((text) => set(text, ["camera", index, key], value));
  const mount = (name: string) => {
    const group = groups.indexOf(name);
    const at = [...(centroidOf(group) ?? pose.target.slice(0, 2)), heightOf(group)];
    apply(setCameraMount(index, pose.eye, group < 0 ? undefined : { name, at }));
  };
  const subject = camera.look_at ?? camera.follow;
  const point = pose.target.map((value) => Number(value.toFixed(1)));
  return (
    <>
      <TextField
        label="Name"
        value={cameras[index]?.name ?? ""}
        onChange={(name) => setKey("name", name)}
      />
      {camera.keys ? (
        <p>It moves along its keys, which are in the scene's text.</p>
      ) : (
        <>
          <SelectField
            label="Moves with"
            value={camera.follow ?? NO_GROUP}
            options={[NO_GROUP, ...groups]}
            onChange={mount}
          />
          <SelectField
            label="Looks at"
            value={typeof subject === "string" ? subject : FIXED_POINT}
            options={[FIXED_POINT, ...groups]}
            onChange={(name) => setKey("look_at", name === FIXED_POINT ? point : name)}
          />
        </>
      )}
      <Slider
        label="Lens"
        value={camera.lens ?? KEYS.Camera.lens.default}
        range={sliderRange(KEYS.Camera.lens, 1, { min: 12, max: 200 })}
        onChange={(lens) => setKey("lens", lens)}
      />
    </>
  );
}
