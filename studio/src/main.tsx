import { render } from "preact";
import { restoreSession, startAutosave } from "./project/autosave";
import { EXAMPLES, openExample } from "./project/examples";
import { openEmpty } from "./project/opening";
import { startSimulation } from "./sim/playback";
import { App, ErrorScreen } from "./ui/app";
import { listenForShortcuts } from "./ui/shortcuts";

import "./style/base.css";
import "./style/panels.css";
import "./style/view.css";
import "./style/timeline.css";
import "./style/dialogs.css";

const FIRST_EXAMPLE = "market_day";

async function start(): Promise<void> {
  const restored = await restoreSession();
  if (!restored) {
    const example = EXAMPLES.find(({ name }) => name === FIRST_EXAMPLE);

    await (example ? openExample(example) : openEmpty());
  }
  startAutosave();
  startSimulation(restored?.lastGood);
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
