// The line above the hits: what was found, or why nothing is shown and what to do about it.

import { Locked, Unavailable } from "./api.js";
import { $, counted } from "./dom.js";

export function showFound({ state, found, plain, lastPage }) {
  const noun = state.collapse ? "chunk" : "page";
  const filteredOut = !found.total && plain?.total;
  if (filteredOut) say(`Your filter hides all that matches: ${counted(plain.total, noun)}.`);
  else if (!found.total) say("Nothing found. Try fewer or other words.");
  else say(counted(found.total, noun) + (plain ? "" : ". Click a genre to prefer it."));
  $("#unfilter").hidden = !filteredOut;
  $("#results").hidden = !found.total;
  $("#switch").hidden = !(found.total && plain);

  const urls = found.hits.map((hit) => hit.url ?? hit.id);
  $("#collapse").checked = state.collapse;
  $("#collapse-control").hidden = !state.collapse && new Set(urls).size === urls.length;

  const ofAll = state.collapse ? "" : ` of ${lastPage.toLocaleString()}`;
  $("#page").textContent = `Page ${state.page}${ofAll}`;
  $("#previous").disabled = state.page <= 1;
  $("#next").disabled = state.page >= lastPage;
}

export function showWaiting() {
  say("Searching…");
}

export function showFailure(error) {
  say(error.message);
  $("#status").className = "failed";
  $("#genres").hidden = $("#strength-control").hidden = true;
  $("#retry").hidden = !(error instanceof Unavailable);
  $("#unlock").hidden = !(error instanceof Locked);
  if (error instanceof Locked) $("#token").select();
}

/** A message replaces the hits and all that went with the last one. */
function say(message) {
  $("#status").textContent = message;
  $("#status").className = "";
  for (const part of ["#results", "#retry", "#unfilter", "#unlock", "#switch", "#collapse-control"]) {
    $(part).hidden = true;
  }
}
