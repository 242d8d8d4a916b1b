// Play and pause, the clock, and how far the shot has been worked out.

import { Pause } from "lucide-preact";
import { FIGURE_LENGTH } from "muster-crowd/editing";
import { rounded } from "../scene/model";
import { frame, good, isPlaying, now, outlook, pace } from "../sim/playback";
import { COMMANDS } from "./commands";
import { Button, Switch } from "./controls";

export function Transport() {
  const play = isPlaying.value
    ? { ...COMMANDS.play, label: "Pause", icon: Pause }
    : { ...COMMANDS.play, label: "Play" };
  return (
    <div class="transport">
      <Button command={COMMANDS.rewind} isBare />
      <Button command={COMMANDS.back} isBare />
      <Button command={play} class="primary" />
      <Button command={COMMANDS.on} isBare />
      <Clock />
      <Switch
        label="Playing speed"
        value={pace.value}
        options={[
          [0.25, "¼×"],
          [1, "1×"],
          [4, "4×"],
        ]}
        onChange={(chosen) => {
          pace.value = chosen;
        }}
      />
      <Status />
    </div>
  );
}

function Clock() {
  return (
    <time>
      <b role="timer">{now.value.toFixed(2)}</b> / {rounded(good.value?.end ?? 0)} s
    </time>
  );
}

function Status() {
  const { until = 0, from = 0, hash, memory = 0 } = outlook.value ?? {};
  const count = (frame.value?.figures.length ?? 0) / FIGURE_LENGTH;
  return (
    <p class="status">
      <span>{count.toLocaleString("en")} agents</span>
      {from > 0 && from < (good.value?.end ?? 0) && (
        <span title="An edit is worked out anew only from the last snapshot before it">
          kept the first {rounded(from)} s
        </span>
      )}
      {!hash && <span>ready to {Math.floor(until)} s</span>}
      <span title="The memory that the engine and its snapshots take">
        {Math.round(memory / 2 ** 20)} MB
      </span>
      {hash && (
        <span title="The state at the end. `muster run` prints the same for the saved scene.">
          hash <code>{hash}</code>
        </span>
      )}
    </p>
  );
}
