// Every control changes the URL, and the page then shows what the URL asks for.

import { rememberToken } from "./api.js";
import { inferredChoices, showChoices, showStrength } from "./choices.js";
import { $ } from "./dom.js";
import { showGenres } from "./genres.js";
import { showHits } from "./hits.js";
import { search } from "./search.js";
import { isFilter, readState, urlOf } from "./state.js";
import { showFailure, showFound, showWaiting } from "./status.js";

const PATIENCE_MS = 400; // until then the old hits stay, faded, so a quick answer does not flicker
let running = new AbortController();

/** Whatever is in the box is searched for too. Changes of one `series` share a history entry. */
function go(changes, series = null) {
  const [state, q] = [readState(), $("#query").value];
  const newQuery = q === state.q ? {} : { q, page: 1, infer: true };
  const url = urlOf({ ...state, page: 1, ...changes, ...newQuery });
  const isSameStep = url === location.search || (series && history.state === series);
  history[isSameStep ? "replaceState" : "pushState"](series, "", url);
  return show();
}

async function show() {
  running.abort();
  const { signal } = (running = new AbortController());
  const asked = readState();
  $("#query").value = asked.q;
  $("main").ariaBusy = true;
  const waiting = setTimeout(showWaiting, PATIENCE_MS);
  const outcome = await search(asked, signal).catch((error) => error);
  clearTimeout(waiting);
  if (signal.aborted) return;
  $("main").ariaBusy = false;
  if (outcome instanceof Error) {
    showChoices(asked.choices, undo);
    showFailure(outcome);
  } else {
    showOutcome(outcome, asked);
  }
}

function showOutcome(outcome, asked) {
  const { state, found, plain } = outcome;
  history.replaceState(history.state, "", urlOf(state));
  if ($("#query").value === asked.q && state.q !== asked.q) $("#query").value = state.q;
  const choices = [...state.choices, ...inferredChoices(found.inferred)];
  showGenres(outcome, choices, (action, name) => toggle(choices, action, name));
  showChoices(choices, undo);
  if (!$("#strength").matches(":active")) {
    showStrength(state.strength ?? (plain ?? found).preference.strength);
  }
  showHits(outcome);
  showFound(outcome);
}

function toggle(choices, action, name) {
  const on = choices.find((choice) => choice.action === action && choice.name === name);
  if (on) return undo(on);
  const others = readState().choices.filter((choice) => choice.name !== name);
  return go({ choices: [...others, { action, name }] });
}

function undo({ action, name, cue }) {
  const others = readState().choices.filter((c) => c.action !== action || c.name !== name);
  return go(cue === undefined ? { choices: others } : { infer: false });
}

/** For a button that is gone or out of sight afterwards: the focus moves to the results. */
async function goToResults(changes) {
  await go(changes);
  scrollTo(0, 0);
  $("#status").focus();
}

$("#search").onsubmit = (event) => {
  event.preventDefault();
  go({});
};
$("#unlock").onsubmit = (event) => {
  event.preventDefault();
  rememberToken($("#token").value);
  $("#query").focus();
  go({ page: readState().page });
};
$("#retry").onclick = () => goToResults({ page: readState().page });
$("#clear").onclick = () => goToResults({ choices: [], strength: null, infer: false });
$("#unfilter").onclick = () => goToResults({ choices: readState().choices.filter((c) => !isFilter(c)) });
$("#previous").onclick = () => goToResults({ page: readState().page - 1 });
$("#next").onclick = () => goToResults({ page: readState().page + 1 });
$("#collapse").onchange = () => go({ collapse: $("#collapse").checked });
$("#strength").oninput = () => showStrength($("#strength").valueAsNumber);
$("#strength").onchange = () => go({ strength: $("#strength").valueAsNumber }, "strength");
$("#switch").onclick = () => ($("#switch").ariaPressed = $("main").classList.toggle("topic-alone"));
onpopstate = show;
show();
