import { useSignal } from "@preact/signals";
import { setOrderTime } from "../scene/groups";
import { rounded } from "../scene/model";
import { set } from "../scene/toml";
import { accepted, isPlaying, playhead, progress, seek } from "../sim/playback";
import { trackDrag } from "../tools/drag";
import { apply, selection } from "../tools/state";
import { scrollIntoView } from "./controls";
import { type TimelineEvent, type TimelineTrack, tracks } from "./tracks";
import { Transport } from "./transport";

const MAX_RULER_TICKS = 14;
/** How far each arrow key moves an event. */
const NUDGE_SECONDS: Record<string, number> = { ArrowLeft: -0.5, ArrowRight: 0.5 };

const end = () => accepted.value?.end || 1;
const cssPercent = (time: number) => `${Math.min(100, (100 * time) / end())}%`;

function Ruler() {
  const tickSeconds =
    [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600].find(
      (seconds) => end() / seconds <= MAX_RULER_TICKS,
    ) ?? 7200;
  const ticks = Array.from(
    { length: Math.ceil(end() / tickSeconds - 0.3) },
    (_, index) => index * tickSeconds,
  );
  const scrub = (time: number) => {
    isPlaying.value = false;
    seek(time);
  };
  return (
    <div class="ruler">
      <div class="simulated" style={{ width: cssPercent(progress.value?.simulatedUntil ?? 0) }} />
      {ticks.map((time) => (
        <span key={time} style={{ left: cssPercent(time) }}>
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

function EventMarker({ event: { item, timeKey, label, time, until } }: { event: TimelineEvent }) {
  const draggedTime = useSignal<number | null>(null);
  const clampTime = (to: number) => rounded(Math.min(Math.max(to, 0), end()));
  const moveTo = (to: number) =>
    apply(
      item.list === "order"
        ? setOrderTime(item.index, clampTime(to))
        : (text) => set(text, [item.list, item.index, timeKey], clampTime(to)),
    );
  const select = () => {
    selection.value = item;
  };
  const press = (event: PointerEvent) => {
    const width = (event.currentTarget as HTMLElement).parentElement?.clientWidth ?? 1;
    const cancel = () => {
      draggedTime.value = null;
    };
    select();
    trackDrag(event, {
      move({ clientX }) {
        draggedTime.value = clampTime(time + ((clientX - event.clientX) / width) * end());
      },
      release() {
        if (draggedTime.value !== null) moveTo(draggedTime.value);
        cancel();
      },
      cancel,
    });
  };
  const start = draggedTime.value ?? time;
  const isSelected = selection.value?.list === item.list && selection.value.index === item.index;
  const title = `${label} at ${rounded(start)} s`;
  return (
    <button
      type="button"
      class={until === undefined ? "pin" : "bar"}
      title={title}
      aria-label={title}
      aria-pressed={isSelected}
      style={{
        left: cssPercent(start),
        width: until === undefined ? undefined : cssPercent(until - time),
      }}
      onPointerDown={press}
      onClick={select}
      onKeyDown={({ code }) => code in NUDGE_SECONDS && moveTo(time + (NUDGE_SECONDS[code] ?? 0))}
    >
      {until !== undefined && (draggedTime.value === null ? label : title)}
    </button>
  );
}

function Playhead() {
  return (
    <div class="playhead-area">
      <div class="playhead" style={{ left: cssPercent(playhead.value) }} />
    </div>
  );
}

function TrackRow({ track: { name, colour, item, events } }: { track: TimelineTrack }) {
  const isSelected = selection.value?.list === "group" && selection.value.index === item?.index;
  const select = () => {
    selection.value = item;
  };
  return (
    <div class="track" ref={isSelected ? scrollIntoView : undefined} style={{ "--colour": colour }}>
      <button type="button" class="name" onClick={select}>
        {name}
      </button>
      <div>
        {events.map((event) => (
          <EventMarker
            key={`${event.item.list} ${event.item.index} ${event.timeKey}`}
            event={event}
          />
        ))}
      </div>
    </div>
  );
}

export function Timeline() {
  return (
    <section class="timeline" aria-label="Timeline">
      <Transport />
      <div class="timeline-body">
        <Ruler />
        <div class="tracks">
          {tracks.value.map((track) => (
            <TrackRow key={`${track.item?.index} ${track.name}`} track={track} />
          ))}
          {tracks.value.length === 0 && <p>Each group's orders will lie here.</p>}
        </div>
        <Playhead />
      </div>
    </section>
  );
}
