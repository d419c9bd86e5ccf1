import { showDraw } from "../payment/show-draw";
import { type Draws, find, type PageData } from "./page-data";
import type { Session } from "./session";

/** A draw plays once it is on screen, or after this long at the latest. */
const PATIENCE_MS = 4000;

/** The last page: leave no answer on the device, play the draws, and compare them with what this browser kept. */
export function runEnding({ store }: Session, { draws, language }: PageData): void {
  store.remove("draft");
  store.remove("answer");
  const link = find(".own-link");
  if (link) link.textContent = location.origin + location.pathname;
  if (!draws) return;
  const kept = store.get<{ commitment: string; nonce: string }>("draws");
  if (kept) {
    const agrees = kept.commitment === draws.commitment && kept.nonce === draws.nonce;
    find(agrees ? ".draws-agree" : ".draws-differ")?.removeAttribute("hidden");
  }
  const payment = find(".payment") as HTMLElement;
  // On a later visit the payment is there at once, and the draw can be watched again.
  const isFirstTime = !store.get("watched");
  payment.classList.toggle("drawing", isFirstTime);
  const shown = draws.lotteries.map((lottery) => watch(lottery, draws, language, isFirstTime));
  Promise.all(shown).then(() => {
    payment.classList.remove("drawing");
    store.set("watched", true);
  });
}

function watch(lottery: Draws["lotteries"][0], draws: Draws, language: string, byItself: boolean) {
  return new Promise<void>((onShown) => {
    const place = find(`[data-draw="${lottery.question}"]`) as HTMLElement;
    showDraw(place, lottery, { look: draws.look, wording: draws.wording, language, onShown });
    if (!byItself) return;
    const play = () => place.querySelector("button")?.click();
    new IntersectionObserver((seen) => seen.some((each) => each.intersectionRatio >= 0.5) && play(), {
      threshold: 0.5,
    }).observe(place);
    setTimeout(play, PATIENCE_MS);
  });
}
