import { call, Problem, session } from "./api.js";
import { action, attempt, el, field, outlet, quiet, row } from "./dom.js";
import { experimentPage } from "./experiment.js";
import { homePage } from "./home.js";
import { jobPage } from "./job.js";

/** @import { Schemas } from "./api.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const who = /** @type {HTMLElement} */ (document.querySelector("#who"));
const signOut = /** @type {HTMLButtonElement} */ (document.querySelector("#sign-out"));

/** Aborts when the page is left. */
let visit = new AbortController();

/** @param {string} [problem] */
function signInPage(problem) {
  const key = el("input", { type: "password", required: true, autocomplete: "current-password", id: "key" });
  const outcome = outlet();
  if (problem) outcome.append(el("p", { className: "problem", role: "alert" }, problem));
  const enter = async () => {
    session.start(key.value.trim());
    await render();
  };
  return [
    el("h1", {}, "Sign in"),
    quiet("Analysis of differential methylation hybridisation microarrays."),
    el("form", {},
      el("div", { className: "fields" }, field("Key", key, "Your facility issues it. It is kept until you close this tab.")),
      row(action("Sign in", outcome, enter, "primary"))),
    outcome,
  ];
}

/** @param {AbortSignal} signal */
async function currentPage(signal) {
  if (!session.hasKey()) return signInPage();
  /** @type {Schemas["Caller"]} */
  let caller;
  try {
    caller = await call("/v1/me", { signal });
  } catch (error) {
    if (error instanceof Problem && error.status !== 401 || signal.aborted) throw error;
    session.end();
    return signInPage(error instanceof Problem ? "That key is unknown, expired or revoked." : "That key could not be sent to the server.");
  }
  who.textContent = `${caller.project.name} (${caller.role})`;
  const mayWrite = caller.role !== "reader";
  const [, kind, id] = /^#\/(experiments|jobs)\/([\da-f-]+)$/.exec(location.hash) ?? [];
  if (kind === "experiments") return experimentPage(id, mayWrite, signal);
  if (kind === "jobs") return jobPage(id, mayWrite, signal);
  return homePage(mayWrite, signal);
}

async function render() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  await attempt(main, async () => {
    const page = await currentPage(signal);
    signal.throwIfAborted();
    main.replaceChildren(...page);
  });
  signOut.hidden = who.hidden = !session.hasKey();
  document.title = `${main.querySelector("h1")?.textContent ?? ""} · dmh`;
  (/** @type {HTMLElement | null} */ (main.querySelector("#key")) ?? main).focus({ preventScroll: true });
}

signOut.onclick = () => {
  session.end();
  void render();
};
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  void render();
});
void render();
