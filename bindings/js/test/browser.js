// Starts Chromium, and serves a built page to it.

import { chromium } from "playwright-core";
import { preview } from "vite";

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

export function launch() {
  const executablePath = process.env.CHROMIUM;
  return chromium.launch({ executablePath, args: [...QUIET, ...SOFTWARE_WEBGL] });
}

/** `root` holds the page's `dist` folder. */
export async function serve(root) {
  const server = await preview({
    root,
    preview: { host: "127.0.0.1", port: 0 },
    logLevel: "error",
  });
  const browser = await launch();
  const close = () => Promise.all([browser.close(), server.close()]);
  return { browser, address: server.resolvedUrls.local[0], close };
}
