import { REFRESHED } from "./live";

/** One edit, or the answer that was stored. `server/dashboard/person.py` writes these. */
interface Frame {
  action?: string;
  device?: string;
  ms: number | null;
  entered: unknown;
  state: unknown;
  late?: boolean;
  isAnswer?: boolean;
}

interface Input extends HTMLElement {
  state: unknown;
  value: unknown;
  readonly weights: unknown;
}

/** A long pause is cut short, and a quick run of edits is slowed enough to be seen. */
const [SHORTEST_MS, LONGEST_MS] = [60, 3000];

/** Show an answer being made, on the input that the respondent used. Position 0 is the untouched input. */
export function startReplay(): void {
  const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
  const [input, play] = [byId<Input>("input"), byId<HTMLButtonElement>("play")];
  const [position, speed] = [byId<HTMLInputElement>("position"), byId<HTMLSelectElement>("speed")];
  let frames: Frame[] = [];
  let at = 0;
  let timer: number | undefined;

  function go(to: number): void {
    at = to;
    position.value = String(at);
    const caption = describe(frames, at) + (draw(input, frames[at - 1]) ? "" : " · cannot be drawn");
    byId("caption").textContent = caption;
    position.setAttribute("aria-valuetext", caption);
  }

  function stop(): void {
    clearTimeout(timer);
    timer = undefined;
    play.textContent = "Play";
  }

  function playOn(): void {
    if (at >= frames.length) {
      stop();
      return;
    }
    const gap = ((frames[at].ms ?? 0) - (frames[at - 1]?.ms ?? 0)) / Number(speed.value);
    play.textContent = "Pause";
    timer = setTimeout(
      () => {
        go(at + 1);
        playOn();
      },
      Math.min(Math.max(gap, SHORTEST_MS), LONGEST_MS),
    );
  }

  function load(): void {
    const wasAtEnd = at === frames.length;
    frames = JSON.parse(byId("frames").dataset.frames as string);
    position.max = String(frames.length);
    play.disabled = position.disabled = !frames.length;
    if (wasAtEnd) go(frames.length);
  }

  play.addEventListener("click", () => {
    if (timer !== undefined) return stop();
    if (at === frames.length) go(0);
    playOn();
  });
  position.addEventListener("input", () => {
    stop();
    go(position.valueAsNumber);
  });
  document.addEventListener(REFRESHED, load);
  load();
}

/**
 * The saved state has the anchors or handles. Imported and simulated edits have only the numbers, and a browser
 * can have sent a state that does not give the numbers beside it: those are what was stored, so they win.
 */
function draw(input: Input, frame: Frame | undefined): boolean {
  const entered = frame?.entered ?? null;
  if (frame?.state && sets(input, "state", frame.state) && (entered === null || shows(input, entered)))
    return true;
  const isBlank = Array.isArray(entered) && !entered.some(Boolean);
  if (sets(input, "value", isBlank ? null : entered)) return true;
  input.value = null;
  return false;
}

function shows(input: Input, entered: unknown): boolean {
  return JSON.stringify(input.weights) === JSON.stringify(entered);
}

function sets(input: Input, name: "state" | "value", given: unknown): boolean {
  try {
    input[name] = given;
    return true;
  } catch {
    return false;
  }
}

function describe(frames: Frame[], at: number): string {
  const frame = frames[at - 1];
  const edits = frames.filter((each) => !each.isAnswer).length;
  if (!frame) return frames.length ? "Before the first edit" : "No edits are stored";
  const time = frame.ms !== null && `${(frame.ms / 1000).toFixed(1)} s`;
  const parts = frame.isAnswer
    ? ["The stored answer", time, !edits && "no edits are stored"]
    : [`Edit ${at} of ${edits}`, time, frame.action, frame.device, frame.late && "too late to count"];
  return parts.filter(Boolean).join(" · ");
}
