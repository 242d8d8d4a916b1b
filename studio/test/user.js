// Drives the page as a user does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import { serve } from "../../bindings/js/test/browser.js";
import { loadSource } from "./load-source.js";

const { read } = await loadSource("scene/toml.ts");

const { browser, address, close } = await serve(fileURLToPath(new URL("..", import.meta.url)));
after(close);

/** Opens the studio in a new browser profile. `prepare` runs before the page's scripts. */
export async function openStudio(t, prepare = () => {}, webStorage = {}) {
  const localStorage = Object.entries(webStorage).map(([name, value]) => ({ name, value }));
  const context = await browser.newContext({
    viewport: { width: 1280, height: 720 },
    storageState: { cookies: [], origins: [{ origin: new URL(address).origin, localStorage }] },
  });
  const errors = [];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (error) => errors.push(error.error()));
  context.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  context.on(
    "request",
    (request) =>
      /^(blob:|data:)/.test(request.url()) ||
      request.url().startsWith(address) ||
      errors.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await context.addInitScript(prepare);
  return openTab(context);
}

/** Opens the studio on a scene named "shot", which spares the time that the first example takes. */
export async function openStudioOn(t, text, prepare = undefined) {
  const stored = { states: [{ name: "shot", text, files: {} }], at: 0 };
  const user = await openStudio(t, prepare, { "muster-studio-1": JSON.stringify(stored) });
  await user.settle();
  return user;
}

async function openTab(context) {
  const page = await context.newPage();
  await page.goto(address);
  return new User(page);
}

class User {
  #openedCount = 0;

  constructor(page) {
    this.page = page;
    this.editor = page.getByLabel("The scene file's text");
  }

  openAnotherTab() {
    return openTab(this.page.context());
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** Drags through points given as shares of an element's size. The default is the 3D view. */
  async drag(points, element = this.page.locator("canvas")) {
    const { x, y, width, height } = await element.boundingBox();
    for (const [index, [right, down]] of points.entries()) {
      await this.page.mouse.move(x + right * width, y + down * height);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
    await this.settle();
  }

  /** Waits until the view has drawn the requested frame. */
  async settle() {
    await this.page.locator('.working[aria-hidden="true"]').waitFor({ state: "attached" });
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async scrubTo(time) {
    await this.page.getByLabel("Playhead").fill(`${time}`);
    await this.page.getByRole("timer").getByText(time.toFixed(2), { exact: true }).waitFor();
  }

  async waitForTime(time) {
    await this.page.waitForFunction(
      (time) => Number(document.querySelector("[role=timer]")?.textContent) > time,
      time,
    );
  }

  waitForText(text) {
    return this.editor.getByText(text).first().waitFor();
  }

  /** Waits until the shot has been simulated to its end, and returns its hash. */
  hash() {
    return this.page.locator(".status code").textContent();
  }

  async open(files) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.press("Open"),
    ]);
    await chooser.setFiles(
      Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: "",
        buffer: Buffer.from(content),
      })),
    );
  }

  /** Opens a scene under a new name, and waits until it is on view. */
  async openScene(text, files = {}) {
    const name = `shot${++this.#openedCount}`;
    await this.drop({ [`${name}.toml`]: text, ...files });
    await this.waitForName(name);
  }

  waitForName(name) {
    return this.page.waitForFunction(
      (name) => document.querySelector(".title")?.value === name,
      name,
    );
  }

  /** Waits for a text anywhere on the page. */
  see(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Types into a labelled field, and commits that. */
  async enter(label, value) {
    await this.page.getByLabel(label, { exact: true }).fill(`${value}`);
    await this.page.keyboard.press("Enter");
    await this.settle();
  }

  /** Drags a timeline's event by this many seconds of a shot that lasts `duration`. */
  async dragEvent(name, seconds, duration) {
    const marker = this.page.getByRole("button", { name });
    const [{ width }, track] = [
      await marker.boundingBox(),
      await this.page.locator(".ruler").boundingBox(),
    ];
    const start = Math.min(0.5, 8 / width);
    const end = start + ((seconds / duration) * track.width) / width;
    await this.drag(
      [
        [start, 0.5],
        [end, 0.5],
      ],
      marker,
    );
  }

  /** The names in the list of scenes. */
  async sceneNames() {
    await this.press("Scenes");
    await this.page.locator("dialog li").first().waitFor();
    const names = await this.page.locator("dialog li b").allTextContents();
    await this.press("Close");
    return names;
  }

  /** How many of the 3D view's pixels pass a test of their red, green and blue. */
  async countPixels(matches) {
    await this.settle();
    const style = ".view > :not(.canvas-area) { visibility: hidden; }";
    const png = await this.page.locator("canvas").screenshot({ style });
    const counts = await this.page.evaluate(async (base64) => {
      const image = await createImageBitmap(await (await fetch(`data:;base64,${base64}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const counts = {};
      for (const pixel of new Uint32Array(
        context.getImageData(0, 0, image.width, image.height).data.buffer,
      ))
        counts[pixel] = (counts[pixel] ?? 0) + 1;
      return Object.entries(counts);
    }, png.toString("base64"));
    return counts
      .filter(([pixel]) => matches(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255))
      .reduce((sum, [, count]) => sum + count, 0);
  }

  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, base64] of files)
          transfer.items.add(
            new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name),
          );
        return transfer;
      },
      Object.entries(files).map(([name, content]) => [
        name,
        Buffer.from(content).toString("base64"),
      ]),
    );
    await this.page.locator("canvas").dispatchEvent("drop", { dataTransfer });
    await this.settle();
  }

  /** Presses a button, and returns the bytes of the file that it downloads. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path());
  }

  /** The scene's text, as Save writes it. */
  async text() {
    const saved = await this.download("Save");
    if (!saved.subarray(0, 2).equals(Buffer.from("PK"))) return `${saved}`;
    return `${Buffer.from(Object.values(unzipSync(saved))[0])}`;
  }

  /** The scene's keys, as Save writes them. */
  async scene() {
    return read(await this.text());
  }
}
