import { TOOLS } from "../tools/toolbox";
import { type AppCommand, COMMANDS } from "./commands";

function ShortcutList({
  title,
  rows,
}: {
  title: string;
  rows: Pick<AppCommand, "label" | "key" | "otherKey">[];
}) {
  return (
    <section>
      <h3>{title}</h3>
      {rows.map(({ label, key, otherKey }) => (
        <p key={label}>
          {label} <kbd>{key.length > 1 ? key : key.toUpperCase()}</kbd>
          {otherKey && <kbd>{otherKey}</kbd>}
        </p>
      ))}
    </section>
  );
}

const VIEW_SHORTCUTS = [
  { label: "Look round", key: "Drag", otherKey: "Middle drag" },
  { label: "Pan", key: "Right drag", otherKey: "Arrows" },
  { label: "Zoom", key: "Scroll" },
  { label: "Overlays", key: "1 to 8" },
];
const TOOL_SHORTCUTS = [
  { label: "Queue a Send or a Way", key: "Shift" },
  { label: "Cancel, or deselect", key: "Escape" },
];
const NUDGE_SHORTCUT = { label: "Move an event", key: "←", otherKey: "→" };

export function Help() {
  const {
    play,
    rewind,
    back,
    forward,
    camera,
    addCamera,
    storeyUp,
    storeyDown,
    frame,
    text,
    ...projectCommands
  } = COMMANDS;
  return (
    <>
      <ol>
        <li>
          Choose <b>Group</b> and click the ground, then click where the group should go. Press{" "}
          <kbd>Space</kbd>.
        </li>
        <li>
          Put a <b>House</b> or a <b>Tower</b> in its way, and drag it about while they march.
        </li>
        <li>
          A change holds from the playhead on, and lies on the timeline. Drag it there, or scrub
          back and try again.
        </li>
        <li>
          All that you do is written into the scene file, which the <code>muster</code> program
          plays just the same.
        </li>
      </ol>
      <div class="keys">
        <ShortcutList title="Tools" rows={[...Object.values(TOOLS), ...TOOL_SHORTCUTS]} />
        <ShortcutList
          title="View"
          rows={[...VIEW_SHORTCUTS, camera, addCamera, storeyUp, storeyDown, frame, text]}
        />
        <ShortcutList title="Time" rows={[play, rewind, back, forward, NUDGE_SHORTCUT]} />
        <ShortcutList title="Work" rows={Object.values(projectCommands)} />
      </div>
    </>
  );
}
