// Serves a built page to Chromium.

import { chromium } from "playwright-core";
import { preview } from "vite";

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/** `root` holds the page's `dist` folder. */
export async function serve(root) {
  const server = await preview({
    root,
    preview: { host: "127.0.0.1", port: 0 },
    logLevel: "error",
  });
  const executablePath = process.env.CHROMIUM;
  const browser = await chromium.launch({ executablePath, args: [...QUIET, ...SOFTWARE_WEBGL] });
  const close = () => Promise.all([browser.close(), server.close()]);
  return { browser, address: server.resolvedUrls.local[0], close };
}
