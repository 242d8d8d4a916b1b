import { signal } from "@preact/signals";
import { Layers } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { overlays } from "../sim/playback";
import type { Overlay } from "../sim/protocol";

/** The shortcuts are 1, 2, 3 and so on, in this order. */
export const OVERLAYS: { name: Overlay; label: string; description: string }[] = [
  { name: "mesh", label: "Mesh", description: "where one can walk" },
  { name: "routes", label: "Routes", description: "the ways ahead" },
  { name: "trails", label: "Trails", description: "the ways behind" },
  { name: "slots", label: "Slots", description: "formations" },
  { name: "cells", label: "Voronoi cells", description: "formations" },
  { name: "springs", label: "Springs", description: "formations" },
  { name: "views", label: "Fields of view", description: "flocks" },
  { name: "feelers", label: "Feelers", description: "flocks" },
];

export function toggleOverlay(name: Overlay): void {
  const others = overlays.value.filter((other) => other !== name);
  overlays.value = overlays.value.includes(name) ? others : [...others, name];
}

export const isOverlayMenuOpen = signal(false);

function closeUnlessInside({ target }: PointerEvent): void {
  if (!(target as Element).closest(".overlays")) isOverlayMenuOpen.value = false;
}

export function Overlays() {
  useEffect(() => {
    addEventListener("pointerdown", closeUnlessInside, true);
    return () => removeEventListener("pointerdown", closeUnlessInside, true);
  }, []);
  const toggle = () => {
    isOverlayMenuOpen.value = !isOverlayMenuOpen.value;
  };
  return (
    <div class="card overlays">
      <button type="button" aria-expanded={isOverlayMenuOpen.value} onClick={toggle}>
        <Layers size={16} /> Overlays {overlays.value.length > 0 && <b>{overlays.value.length}</b>}
      </button>
      <div class="card" hidden={!isOverlayMenuOpen.value}>
        {OVERLAYS.map(({ name, label, description }, index) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={overlays.value.includes(name)}
              onChange={() => toggleOverlay(name)}
            />
            {label} <small>{description}</small> <kbd>{index + 1}</kbd>
          </label>
        ))}
      </div>
    </div>
  );
}
