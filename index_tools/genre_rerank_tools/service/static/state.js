// What the searcher has asked for. All of it lives in the URL, under the API's own names.

export const ACTIONS = { prefer: "Prefer", avoid: "Avoid", only: "Only", without: "Hide" };
export const PAGE_SIZE = 10;
export const MAX_PAGE = 1000; // a server's results go no deeper

export const isFilter = (choice) => choice.action === "only" || choice.action === "without";

/** A choice is an action on a genre's name. `prefer=forum=2` also has a weight. */
export function readState() {
  const url = new URLSearchParams(location.search);
  const strength = parseFloat(url.get("strength"));
  return {
    q: url.get("q") ?? "",
    choices: [...url].filter(([key]) => Object.hasOwn(ACTIONS, key)).map(choiceOf),
    strength: Number.isNaN(strength) ? null : clamp(strength, 0, 1),
    infer: url.get("infer") !== "false",
    collapse: url.get("collapse") === "true",
    page: clamp(parseInt(url.get("page")) || 1, 1, MAX_PAGE),
  };
}

export function urlOf(state) {
  const url = parametersOf(state);
  if (!state.infer) url.set("infer", false);
  return `?${url}`;
}

/** What the page's URL and a request to /search have in common. */
export function parametersOf({ q, choices, strength, collapse, page }) {
  const parameters = new URLSearchParams({ q });
  for (const { action, name, weight } of choices) {
    parameters.append(action, weight ? `${name}=${weight}` : name);
  }
  if (strength !== null) parameters.set("strength", strength);
  if (collapse) parameters.set("collapse", true);
  if (page > 1) parameters.set("page", page);
  return parameters;
}

function choiceOf([action, term]) {
  const weighted = action === "prefer" && term.match(/^(.+)=([\d.]*[1-9][\d.]*)$/);
  return weighted ? { action, name: weighted[1], weight: weighted[2] } : { action, name: term };
}

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
