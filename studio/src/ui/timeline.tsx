import { signal, useSignal } from "@preact/signals";
import { dismissNotice } from "../project/notice";
import { rounded } from "../scene/model";
import { set } from "../scene/toml";
import { accepted, isPlaying, playhead, progress, seek } from "../sim/playback";
import { trackDrag } from "../tools/drag";
import { apply } from "../tools/editing";
import { moveOrderTo } from "../tools/orders";
import { selection } from "../tools/state";
import { scrollIntoView } from "./controls";
import { rowsOf, type TimelineEvent, type TimelineTrack, tracks } from "./tracks";
import { Transport } from "./transport";

const MAX_RULER_TICKS = 14;
/** How far each arrow key moves an event. */
const NUDGE_SECONDS: Record<string, number> = { ArrowLeft: -0.5, ArrowRight: 0.5 };
/** The width of a track's name and margins, and the least width of an event, as in timeline.css. */
const PIXELS = { besideTrack: 144, event: 20 };

const pageWidth = signal(innerWidth);
addEventListener("resize", () => {
  pageWidth.value = innerWidth;
});

const end = () => accepted.value?.end || 1;
const cssPercent = (time: number) => `${Math.max(0, Math.min(100, (100 * time) / end()))}%`;

function scrub(time: number): void {
  isPlaying.value = false;
  seek(time);
  dismissNotice();
}

function Ruler() {
  const tickSeconds =
    [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600].find(
      (seconds) => end() / seconds <= MAX_RULER_TICKS,
    ) ?? 7200;
  const ticks = Array.from(
    { length: Math.ceil(end() / tickSeconds - 0.3) },
    (_, index) => index * tickSeconds,
  );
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

function EventMarker({ event, row }: { event: TimelineEvent; row: number }) {
  const { item, timeKey, label, time, until, uncertainty } = event;
  const draggedTime = useSignal<number | null>(null);
  const clampTime = (to: number) => rounded(Math.min(Math.max(to, 0), end()));
  const moveTo = (to: number) =>
    item.list === "order"
      ? moveOrderTo(item.index, time, clampTime(to))
      : apply((text) => set(text, [item.list, item.index, timeKey], clampTime(to)));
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
        draggedTime.value = clampTime(
          Math.min(time, end()) + ((clientX - event.clientX) / width) * end(),
        );
      },
      release() {
        if (draggedTime.value !== null) moveTo(draggedTime.value);
        // A building's form shows and changes it at the playhead.
        if (item.list === "edit") scrub(draggedTime.value ?? time);
        cancel();
      },
      cancel,
    });
  };
  const start = draggedTime.value ?? time;
  const isSelected = selection.value?.list === item.list && selection.value.index === item.index;
  const title =
    uncertainty && draggedTime.value === null
      ? `${label} ${uncertainty}`
      : `${label} at ${rounded(start)} s`;
  return (
    <button
      type="button"
      class={until === undefined ? "pin" : "bar"}
      title={title}
      aria-label={title}
      aria-pressed={isSelected}
      style={{
        "--row": row,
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
  const rows = rowsOf(
    events,
    end(),
    (end() * PIXELS.event) / (pageWidth.value - PIXELS.besideTrack),
  );
  const style = { "--colour": colour, "--rows": 1 + Math.max(0, ...rows) };
  return (
    <div class="track" ref={isSelected ? scrollIntoView : undefined} style={style}>
      <button type="button" class="name" onClick={select}>
        {name}
      </button>
      <div>
        {events.map((event, index) => (
          <EventMarker
            key={`${event.item.list} ${event.item.index} ${event.timeKey}`}
            event={event}
            row={rows[index] ?? 0}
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
