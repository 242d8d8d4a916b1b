// Play and pause, the clock, and how far the shot has been simulated.

import { Pause } from "lucide-preact";
import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { rounded } from "../scene/model";
import { accepted, frame, isPlaying, now, playbackSpeed, progress } from "../sim/playback";
import { COMMANDS } from "./commands";
import { Button, SegmentedControl } from "./controls";

export function Transport() {
  const play = isPlaying.value
    ? { ...COMMANDS.play, label: "Pause", icon: Pause }
    : { ...COMMANDS.play, label: "Play" };
  return (
    <div class="transport">
      <Button command={COMMANDS.rewind} isIconOnly />
      <Button command={COMMANDS.back} isIconOnly />
      <Button command={play} class="primary" />
      <Button command={COMMANDS.forward} isIconOnly />
      <Clock />
      <SegmentedControl
        label="Playing speed"
        value={playbackSpeed.value}
        options={[
          [0.25, "¼×"],
          [1, "1×"],
          [4, "4×"],
        ]}
        onChange={(speed) => {
          playbackSpeed.value = speed;
        }}
      />
      <Status />
    </div>
  );
}

function Clock() {
  return (
    <time>
      <b role="timer">{now.value.toFixed(2)}</b> / {rounded(accepted.value?.end ?? 0)} s
    </time>
  );
}

function Status() {
  const { simulatedUntil = 0, resumedFrom = 0, hash, memoryBytes = 0 } = progress.value ?? {};
  const samples = frame.value?.agentSamples ?? [];
  // Riders come last, and are no agents.
  let count = samples.length / AGENT_SAMPLE_LENGTH;
  while (samples[(count - 1) * AGENT_SAMPLE_LENGTH + AGENT_SAMPLE.isRider]) count--;
  return (
    <p class="status">
      <span>{count.toLocaleString("en")} agents</span>
      {resumedFrom > 0 && resumedFrom < (accepted.value?.end ?? 0) && (
        <span title="An edit is worked out anew only from the last snapshot before it">
          kept the first {rounded(resumedFrom)} s
        </span>
      )}
      {!hash && (
        <span>
          {simulatedUntil < 0
            ? `${Math.ceil(-simulatedUntil)} s of pre-roll to go`
            : `ready to ${Math.floor(simulatedUntil)} s`}
        </span>
      )}
      <span title="The memory that the engine and its snapshots take">
        {Math.round(memoryBytes / 2 ** 20)} MB
      </span>
      {hash && (
        <span title="The state at the end. `muster run` prints the same for the saved scene.">
          hash <code>{hash}</code>
        </span>
      )}
    </p>
  );
}
