const EVERY_MS = 4000;
const FOCUSABLE = "a, button, summary, [tabindex]";

/** Fired on the document once its live parts are up to date. */
export const REFRESHED = "refreshed";

/** Fetch the page again every few seconds, and bring each part marked `data-live` up to date. */
export function keepLive(pause: HTMLButtonElement): void {
  const lost = document.getElementById("lost") as HTMLElement;
  let isPaused = false;
  pause.hidden = false;
  pause.addEventListener("click", () => {
    isPaused = !isPaused;
    pause.textContent = isPaused ? "Resume updates" : "Pause updates";
    pause.parentElement?.classList.toggle("paused", isPaused);
  });

  async function tick(): Promise<void> {
    if (!isPaused && !document.hidden) {
      const problem = await refresh().catch(() => "The server cannot be reached. Trying again…");
      if (lost.textContent !== problem) lost.textContent = problem;
    }
    setTimeout(tick, EVERY_MS);
  }
  setTimeout(tick, EVERY_MS);
}

/** Gives the reason why the page could not be refreshed, or "". */
async function refresh(): Promise<string> {
  const response = await fetch(location.href);
  if (response.redirected || response.status === 404) location.assign(response.url);
  if (!response.ok) return "The server cannot give new figures just now. Trying again…";
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of Array.from(document.querySelectorAll("[data-live]"))) {
    const next = fresh.getElementById(part.id);
    if (next) replace(part, next);
  }
  document.dispatchEvent(new Event(REFRESHED));
  return "";
}

/** Swap a part for its new version, and keep what the reader has opened, scrolled, focused or selected. */
function replace(part: Element, next: Element): void {
  const pairs = <T extends HTMLElement>(selector: string) => {
    const after = next.querySelectorAll<T>(selector);
    return Array.from(part.querySelectorAll<T>(selector), (before, n) => [before, after[n]] as const).filter(
      ([, twin]) => twin,
    );
  };
  for (const [before, after] of pairs<HTMLDetailsElement>("details")) after.open = before.open;
  const selection = getSelection();
  if (part.isEqualNode(next) || (selection?.isCollapsed === false && selection.containsNode(part, true)))
    return;
  const scrolled = pairs(".scrolls").map(([before, after]) => [before.scrollLeft, after] as const);
  const focused = Array.from(part.querySelectorAll(FOCUSABLE)).find(
    (each) => each === document.activeElement,
  );
  const twin = focused && twinOf(focused, next, pairs(FOCUSABLE));
  part.replaceWith(next);
  for (const [left, after] of scrolled) after.scrollLeft = left;
  twin?.focus({ preventScroll: true });
}

/** A link is found again by its address, since rows move as respondents arrive; anything else by its place. */
function twinOf(focused: Element, next: Element, byPlace: (readonly [HTMLElement, HTMLElement])[]) {
  const address = focused.getAttribute("href");
  const link = Array.from(next.querySelectorAll("a")).find((each) => each.getAttribute("href") === address);
  return link ?? byPlace.find(([before]) => before === focused)?.[1];
}
