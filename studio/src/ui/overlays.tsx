import { Layers } from "lucide-preact";
import { overlays } from "../sim/playback";
import type { Overlay } from "../sim/protocol";

/** Their keys are 1, 2, 3 and so on. */
export const OVERLAYS: { name: Overlay; label: string; of: string }[] = [
  { name: "mesh", label: "Mesh", of: "where one can walk" },
  { name: "routes", label: "Routes", of: "the ways ahead" },
  { name: "trails", label: "Trails", of: "the ways behind" },
  { name: "slots", label: "Slots", of: "formations" },
  { name: "cells", label: "Voronoi cells", of: "formations" },
  { name: "springs", label: "Springs", of: "formations" },
  { name: "views", label: "Fields of view", of: "flocks" },
  { name: "feelers", label: "Feelers", of: "flocks" },
];

export function toggleOverlay(name: Overlay): void {
  const others = overlays.value.filter((other) => other !== name);
  overlays.value = overlays.value.includes(name) ? others : [...others, name];
}

export function Overlays() {
  return (
    <details class="card overlays">
      <summary>
        <Layers size={16} /> Overlays {overlays.value.length > 0 && <b>{overlays.value.length}</b>}
      </summary>
      <div class="card">
        {OVERLAYS.map(({ name, label, of }, index) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={overlays.value.includes(name)}
              onChange={() => toggleOverlay(name)}
            />
            {label} <small>{of}</small> <kbd>{index + 1}</kbd>
          </label>
        ))}
      </div>
    </details>
  );
}
