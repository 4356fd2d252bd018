// Labels and reasons are users' text: they enter the page only through textContent.
"use strict";

const STATUS_PERIOD = 250; // ms
const IMAGE_PERIOD = 70; // ms; the trackers draw 15 images a second
const RETRY = 1000; // ms
const REST = 0.7; // seconds for which a figure waits at its start and at its end
// Where arrows go on a path that ends at its start, as shares of its length. On a wave of four
// swings, they fall on the first two and so point both ways.
const CLOSED_ARROWS = [0.19, 0.44];
const HINTS = {
  "no input": "No images or positions arrive.",
  searching: "No hand or marker is in view.",
  asleep: "Give the wake gesture first.",
  listening: "Give a gesture.",
  teaching: "The next stroke becomes an example.",
  muted: "Only a stop would fire.",
  busy: "The robot is running a goal. Only a stop would fire.",
  "no recognizer": "The recognizer is not running.",
  disconnected: "The page cannot reach trajsig.",
};

const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let figures = [];
let shownResults = "";
let shownLibrary = null;

function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function shape(parent, tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return parent.appendChild(made);
}

// Writing unchanged text would make a screen reader repeat it, and end a selection.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).hidden = !text;
}

function showState(state, controller) {
  setText("state", state);
  byId("state").dataset.state = state;
  setText("hint", (HINTS[state] ?? "") + (controller ? ` Track ${controller} has control.` : ""));
}

function resultItem(result) {
  const item = element("li");
  item.className = result.accepted ? "accepted" : "refused";
  const time = new Date(result.time * 1000).toLocaleTimeString();
  item.append(
    result.accepted ? element("strong", result.label) : element("span", `Refused, ${result.reason}`),
    element("small", `${time} · ${result.detail.replace(/ (?=\d+$)/, "\u00a0")}`),
  );
  return item;
}

function drawPath(svg, path) {
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  if (path.every((point) => distance(point, path[0]) < 0.4)) return; // a held hand shape
  shape(svg, "polyline", { class: "path", points: path.join(" ") });
  shape(svg, "circle", { class: "start", cx: path[0][0], cy: path[0][1], r: 0.1 });
  let length = 0;
  const along = path.map((point, index) => (length += distance(point, path[index - 1] ?? point)));
  const isClosed = distance(path[0], path.at(-1)) < 0.4;
  for (const share of isClosed ? CLOSED_ARROWS : [1]) {
    const tip = path[along.findIndex((run) => run >= share * length)];
    const tail = path[Math.max(along.findLastIndex((run) => run < share * length - 0.15), 0)];
    const degrees = (Math.atan2(tip[1] - tail[1], tip[0] - tail[0]) * 180) / Math.PI;
    const transform = `translate(${tip}) rotate(${degrees})`;
    shape(svg, "path", { class: "arrow", d: "M0.14,0L-0.18,0.16L-0.18,-0.16Z", transform });
  }
}

function figureFor(picture) {
  const figure = element("figure");
  const svg = shape(figure, "svg", { viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": true });
  for (const path of picture.paths) drawPath(svg, path);
  const pose = shape(svg, "path", { class: picture.bones.length ? "pose hand" : "pose" });
  figure.append(element("figcaption", picture.label));
  return { ...picture, figure, pose };
}

function animate(now) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  for (const { frames, bones, seconds, pose } of figures) {
    const share = still ? 0 : (((now / 1000) % (seconds + 2 * REST)) - REST) / (seconds || 1);
    const points = frames[Math.round(Math.min(Math.max(share, 0), 1) * (frames.length - 1))];
    const lines = bones.length ? bones : points.map((_, index) => [index, index]);
    pose.setAttribute("d", lines.map(([a, b]) => `M${points[a]}L${points[b]}`).join(""));
  }
  requestAnimationFrame(animate);
}

async function fetched(url) {
  return (await fetch(url, { signal: AbortSignal.timeout(10000) })).json();
}

async function updateStatus() {
  const status = await fetched("status.json");
  showState(status.state, status.controller);
  setText("robot", status.activity && `Robot: ${status.activity}`);
  if (JSON.stringify(status.results) !== shownResults) {
    shownResults = JSON.stringify(status.results);
    byId("results").replaceChildren(...status.results.map(resultItem));
    byId("no-results").hidden = status.results.length > 0;
  }
  if (status.library !== shownLibrary) {
    const library = await fetched("gestures.json");
    figures = library.pictures.map(figureFor);
    byId("gestures").replaceChildren(...figures.map((one) => one.figure));
    setText("library-note", library.note);
    shownLibrary = status.library;
  }
}

async function updateImage() {
  byId("image").src = `image.jpg?${Date.now()}`;
  await byId("image").decode();
  showImage(true);
}

function showImage(shown) {
  byId("image").hidden = !shown;
  byId("no-image").hidden = shown;
}

// A hidden tab asks for nothing, so that the tracker stops drawing.
async function repeat(update, period, onFailure) {
  for (;;) {
    try {
      if (!document.hidden) await update();
      await sleep(period);
    } catch {
      onFailure();
      await sleep(RETRY);
    }
  }
}

repeat(updateStatus, STATUS_PERIOD, () => showState("disconnected"));
repeat(updateImage, IMAGE_PERIOD, () => showImage(false));
requestAnimationFrame(animate);
