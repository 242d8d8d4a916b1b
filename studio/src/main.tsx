import { render } from "preact";
import { startSession } from "./project/session";
import { startSimulation } from "./sim/playback";
import { App, ErrorScreen } from "./ui/app";
import { listenForShortcuts } from "./ui/shortcuts";

import "./style/base.css";
import "./style/panels.css";
import "./style/view.css";
import "./style/timeline.css";
import "./style/dialogs.css";

async function start(): Promise<void> {
  startSimulation();
  await startSession();
  listenForShortcuts();
  render(<App />, document.body);
}

if (document.createElement("canvas").getContext("webgl2")) {
  start();
} else {
  render(
    <ErrorScreen title="The studio needs WebGL2">
      This browser does not offer it. Turn on graphics acceleration in its settings, or use a recent
      Firefox, Chrome, Edge or Safari.
    </ErrorScreen>,
    document.body,
  );
}
