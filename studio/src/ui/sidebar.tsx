// What the scene holds, and the keys of what is chosen.

import { computed } from "@preact/signals";
import { Castle, House, Map as MapIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Group, Item } from "../scene/model";
import { good, scene } from "../sim/playback";
import { activeGroup, chosenObstacle, editTime, isFromNow, selection, tool } from "../tools/state";
import { COMMANDS } from "./commands";
import { Button, cssColour, reveal, Switch } from "./controls";
import { GroupForm, NewGroupForm } from "./group-form";
import { BuildingForm, OrderForm, SceneForm } from "./other-forms";

function Entry({
  item,
  isChosen,
  children,
}: {
  item: Item | null;
  isChosen: boolean;
  children: ComponentChildren;
}) {
  const choose = () => {
    selection.value = item;
    if (tool.value === "group") tool.value = "select";
  };
  return (
    <button
      type="button"
      ref={isChosen ? reveal : undefined}
      aria-pressed={isChosen}
      onClick={choose}
    >
      {children}
    </button>
  );
}

const chosenGroup = computed(() =>
  selection.value && chosenObstacle.value === undefined ? activeGroup.value?.index : undefined,
);

const summary = ({ kind, count, positions }: Group) =>
  `${kind} ${count ?? (Array.isArray(positions) ? positions.length : "")}`;

function Outline() {
  const [{ group = [], obstacle = [] }, stage] = [scene.value, good.value?.stage];
  return (
    <nav class="outline" aria-label="In the scene">
      <Entry item={null} isChosen={!selection.value}>
        <MapIcon size={14} /> <span>Ground and time</span>
      </Entry>
      {stage?.groups.map((name, index) => (
        <Entry key={name} item={{ list: "group", index }} isChosen={chosenGroup.value === index}>
          <i style={{ background: cssColour(stage.colours[index]) }} /> <span>{name}</span>
          <small>{group[index] ? summary(group[index]) : "split off"}</small>
        </Entry>
      ))}
      {obstacle.map(({ name, circle }, index) => (
        <Entry
          key={index}
          item={{ list: "obstacle", index }}
          isChosen={chosenObstacle.value === index}
        >
          {circle ? <Castle size={14} /> : <House size={14} />}{" "}
          <span>{name ?? `building ${index + 1}`}</span>
        </Entry>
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
    } as const
  )[item.list];
  return (
    <Section title={title} canDelete>
      <Form key={`${item.list} ${item.index}`} index={item.index} />
    </Section>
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

function When() {
  return (
    <footer
      title={
        isFromNow.value
          ? `What happened before ${editTime.value.toFixed(1)} s stays as it is.`
          : "The whole shot is worked out anew."
      }
    >
      Changes hold
      <Switch
        label="Changes hold"
        value={isFromNow.value}
        options={[
          [true, "from now"],
          [false, "from 0 s"],
        ]}
        onChange={(chosen) => {
          isFromNow.value = chosen;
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
      <When />
    </aside>
  );
}
