// The scene's error and warnings.

import { computed, signal } from "@preact/signals";
import type { Fault } from "muster-crowd";
import { progress, rejection } from "../sim/playback";
import { isTextShown } from "./commands";

/** `file` is null if the problem is in the scene's own text. */
export interface Problem extends Fault {
  severity: "error" | "warning";
}

/** A string, so that `problems` is recomputed only when the content changes. */
const problemsJson = computed(() => {
  const error = rejection.value ?? progress.value?.fault;
  const warnings = rejection.value ? [] : (progress.value?.warnings ?? []);
  return JSON.stringify([
    ...(error ? [{ ...error, project: undefined, severity: "error" }] : []),
    ...warnings.map((warning) => ({ ...warning, severity: "warning" })),
  ]);
});
export const problems = computed((): Problem[] => JSON.parse(problemsJson.value));

/** The problem that the user has asked to see in the text. */
export const soughtProblem = signal<Problem | null>(null);

export function Problems() {
  const showInText = (problem: Problem) => {
    [isTextShown.value, soughtProblem.value] = [true, { ...problem }];
  };
  return (
    <div class="problems" role="alert">
      {problems.value.map((problem, index) => {
        const { severity, file, line, cause, remedy } = problem;
        return (
          <button key={index} type="button" class={severity} onClick={() => showInText(problem)}>
            <b>{[file, line && `Line ${line}`, cause].filter(Boolean).join(": ")}</b>
            {remedy}
          </button>
        );
      })}
    </div>
  );
}
