import { useSignal } from "@preact/signals";
import { retime } from "../scene/groups";
import { rounded } from "../scene/model";
import { set } from "../scene/toml";
import { good, isPlaying, outlook, playhead, seek } from "../sim/playback";
import { track } from "../tools/handles";
import { apply, selection } from "../tools/state";
import { reveal } from "./controls";
import { type Cue, type Lane, lanes } from "./lanes";
import { Transport } from "./transport";

const MOST_TICKS = 14;
/** What an arrow key moves an order by, in seconds. */
const NUDGES: Record<string, number> = { ArrowLeft: -0.5, ArrowRight: 0.5 };

const end = () => good.value?.end || 1;
const share = (time: number) => `${Math.min(100, (100 * time) / end())}%`;

function Ruler() {
  const pitch =
    [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600].find((it) => end() / it <= MOST_TICKS) ??
    7200;
  const ticks = Array.from({ length: Math.ceil(end() / pitch - 0.3) }, (_, index) => index * pitch);
  const scrub = (time: number) => {
    isPlaying.value = false;
    seek(time);
  };
  return (
    <div class="ruler">
      <div class="known" style={{ width: share(outlook.value?.until ?? 0) }} />
      {ticks.map((time) => (
        <span key={time} style={{ left: share(time) }}>
          {time} s
        </span>
      ))}
      <input
        type="range"
        aria-label="Playhead"
        min={0}
        max={end()}
        step="any"
        value={playhead.value}
        onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

function Chip({ cue: { item, key, label, time, until } }: { cue: Cue }) {
  const dragged = useSignal<number | null>(null);
  const within = (to: number) => rounded(Math.min(Math.max(to, 0), end()));
  const moveTo = (to: number) =>
    apply(
      item.list === "order"
        ? retime(item.index, within(to))
        : (text) => set(text, [item.list, item.index, key], within(to)),
    );
  const choose = () => {
    selection.value = item;
  };
  const press = (event: PointerEvent) => {
    const width = (event.currentTarget as HTMLElement).parentElement?.clientWidth ?? 1;
    const cancel = () => {
      dragged.value = null;
    };
    choose();
    track(event, {
      move({ clientX }) {
        dragged.value = within(time + ((clientX - event.clientX) / width) * end());
      },
      release() {
        if (dragged.value !== null) moveTo(dragged.value);
        cancel();
      },
      cancel,
    });
  };
  const start = dragged.value ?? time;
  const isChosen = selection.value?.list === item.list && selection.value.index === item.index;
  const title = `${label} at ${rounded(start)} s`;
  return (
    <button
      type="button"
      class={until === undefined ? "pin" : "bar"}
      title={title}
      aria-label={title}
      aria-pressed={isChosen}
      style={{ left: share(start), width: until === undefined ? undefined : share(until - time) }}
      onPointerDown={press}
      onClick={choose}
      onKeyDown={({ code }) => code in NUDGES && moveTo(time + (NUDGES[code] ?? 0))}
    >
      {until !== undefined && (dragged.value === null ? label : title)}
    </button>
  );
}

function Playhead() {
  return (
    <div class="reach">
      <div class="playhead" style={{ left: share(playhead.value) }} />
    </div>
  );
}

function Track({ lane: { name, colour, item, cues } }: { lane: Lane }) {
  const isChosen = selection.value?.list === "group" && selection.value.index === item?.index;
  const choose = () => {
    selection.value = item;
  };
  return (
    <div class="lane" ref={isChosen ? reveal : undefined} style={{ "--colour": colour }}>
      <button type="button" class="name" onClick={choose}>
        {name}
      </button>
      <div>
        {cues.map((cue) => (
          <Chip key={`${cue.item.list} ${cue.item.index} ${cue.key}`} cue={cue} />
        ))}
      </div>
    </div>
  );
}

export function Timeline() {
  return (
    <section class="timeline" aria-label="Timeline">
      <Transport />
      <div class="tracks">
        <Ruler />
        <div class="lanes">
          {lanes.value.map((lane) => (
            <Track key={`${lane.item?.index} ${lane.name}`} lane={lane} />
          ))}
          {lanes.value.length === 0 && <p>Each group's orders will lie here.</p>}
        </div>
        <Playhead />
      </div>
    </section>
  );
}
