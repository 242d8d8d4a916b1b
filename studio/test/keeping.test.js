// The browser keeps all of the user's work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { BAR_SVG, DISC_SVG, EMPTY, HALF_MAP, legion } from "./samples.js";
import { openStudioOn } from "./user.js";

/** The values in one store of a database. */
const storedValues = (page, name, store) =>
  page.evaluate(
    async ([name, store]) => {
      const result = (request) =>
        new Promise((done) => {
          request.onsuccess = () => done(request.result);
        });
      const database = await result(indexedDB.open(name));
      const values = await result(database.transaction(store).objectStore(store).getAll());
      database.close();
      return values.map((value) =>
        value instanceof Uint8Array ? new TextDecoder().decode(value) : value,
      );
    },
    [name, store],
  );

test("an idle tab loses no work of another, and two tabs that both edit keep both versions", async (t) => {
  const busy = await openStudioOn(t, EMPTY);
  const idle = await busy.openAnotherTab();
  await idle.settle();
  await busy.enter("Seed", 7);
  const third = await idle.openAnotherTab();
  await third.settle();
  await busy.page.close();
  await idle.page.close();
  await third.page.reload();
  await third.waitForText("seed = 7");

  // A tab that has the focus again would first catch up with the other.
  await third.page
    .context()
    .addInitScript(() => addEventListener("focus", (event) => event.stopImmediatePropagation()));
  const rival = await third.openAnotherTab();
  await rival.settle();
  await third.enter("Seed", 8);
  await third.sceneNames();
  await rival.enter("Seed", 9);
  await rival.see("Both versions are kept");
  assert.deepEqual(await rival.sceneNames(), ["shot", "shot"]);
  const scenes = await storedValues(rival.page, "muster-studio", "scenes");
  assert.deepEqual(scenes.map(({ text }) => text.match(/seed = (\d)/)[1]).sort(), ["8", "9"]);
  await rival.press("Undo");
  await rival.waitForText("seed = 7");
});

test("New, Open and the gallery add to the list, where each scene keeps its history and its files", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const { page } = user;
  await user.enter("Seed", 7);
  await user.press("New");
  await user.drop({ "yard.map": HALF_MAP });
  await user.open({ "mine.toml": legion() });
  await user.waitForName("mine");
  await user.press("Examples");
  await user.press(/^face to face/);
  await user.waitForName("face_to_face");
  await page.reload();
  assert.deepEqual(await user.sceneNames(), ["face_to_face", "mine", "scene", "shot"]);
  await user.press("Scenes");
  await user.press(/^shot/);
  await user.waitForText("seed = 7");
  await user.press("Undo");
  assert.equal(await user.text(), EMPTY);
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());

  // A file goes once no state of any scene names it.
  const storedFiles = async () => {
    await user.sceneNames();
    return (await storedValues(page, "muster-studio", "files")).sort();
  };
  await user.drop({ "disc.svg": DISC_SVG });
  await user.press("Undo");
  assert.deepEqual(await storedFiles(), [DISC_SVG, HALF_MAP]);
  await user.drop({ "bar.svg": BAR_SVG });
  await user.press("Scenes");
  await user.press("Delete scene");
  await user.press("Delete for good");
  await page.getByRole("button", { name: "Delete for good" }).waitFor({ state: "detached" });
  await user.press("Close");
  assert.deepEqual(await storedFiles(), [BAR_SVG]);
});

test("what release 0.1 stored appears in the list, with its files and its history", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const text = 'duration = 1\nground = { map = "yard.map" }\n';
  const state = (text, origin) => ({
    name: "old",
    text,
    files: { "yard.map": "3696-12-34" },
    origin,
    opening: 1,
  });
  const session = (states, at) =>
    JSON.stringify({ states, at, time: 0.5, isPlaying: false, overlays: [] });
  const states = [
    state(text, "file"),
    state(`seed = 1\n${text}`, "typing"),
    state(`seed = 2\n${text}`, "control"),
  ];
  await user.page.evaluate(
    async ([map, shared, own]) => {
      const request = indexedDB.open("keyval-store");
      request.onupgradeneeded = () => request.result.createObjectStore("keyval");
      await new Promise((done) => {
        request.onsuccess = done;
      });
      const transaction = request.result.transaction("keyval", "readwrite");
      transaction.objectStore("keyval").put(new TextEncoder().encode(map), "3696-12-34");
      await new Promise((done) => {
        transaction.oncomplete = done;
      });
      localStorage.setItem("muster-studio-1", shared);
      sessionStorage.setItem("muster-studio-1", own);
    },
    [HALF_MAP, session([{ ...states[0], name: "other tab" }], 0), session(states, 1)],
  );
  await user.page.reload();
  await user.sceneNames();
  await user.page.reload();
  assert.deepEqual((await user.sceneNames()).sort(), ["old", "other tab", "shot"]);
  await user.press("Scenes");
  await user.press(/^old/);
  await user.waitForText("seed = 1");
  assert.equal(`${Buffer.from(unzipSync(await user.download("Save"))["yard.map"])}`, HALF_MAP);
  await user.press("Redo");
  await user.waitForText("seed = 2");
  for (const _ of [1, 2]) await user.press("Undo");
  assert.equal(await user.text(), text);
  assert.deepEqual(await storedValues(user.page, "keyval-store", "keyval"), []);
});

test("the user is told when storage runs short, and the last change outlasts the tab", async (t) => {
  const user = await openStudioOn(t, EMPTY, () => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (value.stateIds?.length > globalThis.room)
        throw new DOMException("full", "QuotaExceededError");
      return put.call(this, value, key);
    };
  });
  const { page } = user;
  const leaveRoomFor = (states) =>
    page.evaluate((states) => {
      globalThis.room = states;
    }, states);
  await leaveRoomFor(1);
  await user.enter("Seed", 1);
  await user.see("no undos will outlast this tab");
  await leaveRoomFor(9);
  await user.enter("Seed", 2);
  await page.getByText("outlast this tab").waitFor({ state: "detached" });
  await leaveRoomFor(0);
  await user.enter("Seed", 3);
  await user.see("The browser cannot keep your latest work");
  await page.reload();
  await user.waitForText("seed = 3");
  assert.deepEqual(await user.sceneNames(), ["shot"]);
  for (const _ of [1, 2, 3]) await user.press("Undo");
  assert.equal(await user.text(), EMPTY);
});

test("Ctrl+Z in a field undoes the typing, and a refused change keeps the redos", async (t) => {
  const user = await openStudioOn(t, legion());
  const { page } = user;
  for (const seed of [1, 2]) await user.enter("Seed", seed);
  await page.keyboard.press("Control+z");
  await user.waitForText("seed = 1");
  const [text, duration] = [await user.text(), page.getByLabel("Duration")];
  await duration.press("End");
  await page.keyboard.type("5");
  await page.keyboard.press("Control+z");
  assert.equal(await duration.inputValue(), "40");
  await page.keyboard.type("7");
  await page.keyboard.press("Escape");
  await user.enter("Width", -5);
  await user.see("That cannot be done");
  assert.equal(await page.getByLabel("Width").inputValue(), "60");
  assert.equal(await user.text(), text);
  await user.press("Redo");
  await user.waitForText("seed = 2");

  await page.getByLabel("The scene's name").fill("renamed");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.keyboard.press("Control+s"),
  ]);
  assert.equal(download.suggestedFilename(), "renamed.toml");
});
