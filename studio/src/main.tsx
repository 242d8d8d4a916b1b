import { render } from "preact";
import { EXAMPLES, openExample } from "./project/examples";
import { keepRemembering, remember } from "./project/memory";
import { openEmpty } from "./project/opening";
import { startSimulation } from "./sim/playback";
import { Apology, App } from "./ui/app";
import { listenToKeys } from "./ui/keys";

import "./style/base.css";
import "./style/panels.css";
import "./style/view.css";
import "./style/timeline.css";
import "./style/dialogs.css";

const FIRST_EXAMPLE = "market_day";

async function start(): Promise<void> {
  const memory = await remember();
  if (!memory) {
    const example = EXAMPLES.find(({ name }) => name === FIRST_EXAMPLE);

    await (example ? openExample(example) : openEmpty());
  }
  keepRemembering();
  startSimulation(memory?.lastGood);
  listenToKeys();
  render(<App />, document.body);
}

if (document.createElement("canvas").getContext("webgl2")) {
  start();
} else {
  render(
    <Apology title="The studio needs WebGL2">
      This browser does not offer it. Turn on graphics acceleration in its settings, or use a recent
      Firefox, Chrome, Edge or Safari.
    </Apology>,
    document.body,
  );
}
