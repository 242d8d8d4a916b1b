// The scene's outline, and the inspector for the selected item.

import { computed, signal } from "@preact/signals";
import { Castle, House, Map as MapIcon, Paintbrush, Video } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Group, TableRef } from "../scene/model";
import { describeRetouch } from "../scene/retouches";
import { accepted, scene } from "../sim/playback";
import {
  activeGroup,
  editsFromPlayhead,
  editTime,
  pickedFigure,
  selectedObstacle,
  selection,
  tool,
} from "../tools/state";
import { CameraForm } from "./camera-form";
import { COMMANDS } from "./commands";
import { Button, cssColour, SegmentedControl, scrollIntoView } from "./controls";
import { GroupForm, NewGroupForm } from "./group-form";
import { BuildingForm, OrderForm, SceneForm } from "./other-forms";
import { FigureForm, RetouchForm } from "./retouch-form";

function OutlineEntry({
  item,
  isSelected,
  children,
}: {
  item: TableRef | null;
  isSelected: boolean;
  children: ComponentChildren;
}) {
  const select = () => {
    selection.value = item;
    if (tool.value === "group") tool.value = "select";
  };
  return (
    <button
      type="button"
      ref={isSelected ? scrollIntoView : undefined}
      aria-pressed={isSelected}
      onClick={select}
    >
      {children}
    </button>
  );
}

const selectedGroup = computed(() =>
  ["group", "order"].includes(selection.value?.list ?? "") ? activeGroup.value?.index : undefined,
);

const summary = ({ kind, count, positions }: Group) =>
  `${kind} ${count ?? (Array.isArray(positions) ? positions.length : "")}`;

function Outline() {
  const [{ group = [], obstacle = [] }, sceneInfo] = [scene.value, accepted.value?.sceneInfo];
  return (
    <nav class="outline" aria-label="In the scene">
      <OutlineEntry item={null} isSelected={!selection.value}>
        <MapIcon size={14} /> <span>Ground and time</span>
      </OutlineEntry>
      {sceneInfo?.groups.map((name, index) => (
        <OutlineEntry
          key={name}
          item={{ list: "group", index }}
          isSelected={selectedGroup.value === index}
        >
          <i style={{ background: cssColour(sceneInfo.colours[index]) }} /> <span>{name}</span>
          <small>{group[index] ? summary(group[index]) : "split off"}</small>
        </OutlineEntry>
      ))}
      {obstacle.map(({ name, circle }, index) => (
        <OutlineEntry
          key={index}
          item={{ list: "obstacle", index }}
          isSelected={selectedObstacle.value === index}
        >
          {circle ? <Castle size={14} /> : <House size={14} />}{" "}
          <span>{name ?? `building ${index + 1}`}</span>
        </OutlineEntry>
      ))}
      {sceneInfo?.cameras.map(({ name }, index) => (
        <OutlineEntry
          key={`camera ${name}`}
          item={{ list: "camera", index }}
          isSelected={selection.value?.list === "camera" && selection.value.index === index}
        >
          <Video size={14} /> <span>{name}</span>
        </OutlineEntry>
      ))}
      {scene.value.retouch?.map((retouch, index) => (
        <OutlineEntry
          key={`retouch ${index}`}
          item={{ list: "retouch", index }}
          isSelected={selection.value?.list === "retouch" && selection.value.index === index}
        >
          <Paintbrush size={14} /> <span>{describeRetouch(retouch)}</span>
          {retouch.hide && <small>hidden</small>}
        </OutlineEntry>
      ))}
    </nav>
  );
}

function Inspector() {
  const item = selection.value;
  if (tool.value === "group")
    return (
      <Section title="New group">
        <NewGroupForm />
      </Section>
    );
  if (!item || !scene.value[item.list]?.[item.index])
    return (
      <Section title="Ground and time">
        <SceneForm />
      </Section>
    );
  const [title, Form] = (
    {
      group: ["Group", GroupForm],
      order: ["Order", OrderForm],
      obstacle: ["Building", BuildingForm],
      edit: ["A building's move", BuildingForm],
      camera: ["Camera", CameraForm],
      retouch: ["Retouch", RetouchForm],
    } as const
  )[item.list];
  return (
    <Section title={title} canDelete>
      <Form key={`${item.list} ${item.index}`} index={item.index} />
    </Section>
  );
}

/** Closed at first, which leaves the room to the form of the figure's group. */
const isRetouching = signal(false);

function PickedFigure() {
  const figure = pickedFigure.value;
  if (!figure || tool.value !== "select") return null;
  return (
    <details
      class="inspector"
      open={isRetouching.value}
      onToggle={({ currentTarget }) => {
        isRetouching.value = currentTarget.open;
      }}
    >
      <summary>
        Retouch {figure.group} no. {figure.member}
      </summary>
      <FigureForm key={`${figure.group} ${figure.member}`} figure={figure} />
    </details>
  );
}

function Section({
  title,
  canDelete,
  children,
}: {
  title: string;
  canDelete?: boolean;
  children: ComponentChildren;
}) {
  return (
    <section class="inspector" aria-label={title}>
      <h2>
        {title} {canDelete && <Button command={COMMANDS.remove} />}
      </h2>
      {children}
    </section>
  );
}

function EditTimeSwitch() {
  return (
    <footer
      title={
        editsFromPlayhead.value
          ? `What happened before ${editTime.value.toFixed(1)} s stays as it is.`
          : "The whole shot is worked out anew."
      }
    >
      Changes hold
      <SegmentedControl
        label="Changes hold"
        value={editsFromPlayhead.value}
        options={[
          [true, "from now"],
          [false, "from 0 s"],
        ]}
        onChange={(value) => {
          editsFromPlayhead.value = value;
        }}
      />
    </footer>
  );
}

export function Sidebar() {
  return (
    <aside class="sidebar">
      <h2>In the scene</h2>
      <Outline />
      <Inspector />
      <PickedFigure />
      <EditTimeSwitch />
    </aside>
  );
}
