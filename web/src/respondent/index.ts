import { runEnding } from "./ending";
import { find, readPageData } from "./page-data";
import { runQuestion } from "./question";
import { Session } from "./session";

function start(): Session {
  return new Session((session, data) => {
    if (data.page) return runQuestion(session, data, find("form") as HTMLFormElement);
    if (data.token) runEnding(session, data);
    return undefined;
  });
}

const session = readPageData().scope ? start() : undefined;

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement && target.matches(".language"))) return;
  if (session?.isEnrolled) session.load("", target.value);
  else {
    const address = new URL(location.href);
    address.searchParams.set("lang", target.value);
    location.replace(address.href);
  }
});

// On a shared device, Back must not show the last respondent's payment.
document.addEventListener("click", (event) => {
  const link = (event.target as Element).closest<HTMLAnchorElement>("a[data-replace]");
  if (!link) return;
  event.preventDefault();
  location.replace(link.href);
});
