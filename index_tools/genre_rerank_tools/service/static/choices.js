// Everything that is on, each as a button that undoes it, and the strength.

import { $, copyOf, redraw } from "./dom.js";
import { ACTIONS, isFilter } from "./state.js";

/** What a query's own words asked for, as choices that name those words. */
export function inferredChoices(inferred) {
  const names = Object.keys(inferred?.prefer ?? {});
  return names.map((name) => ({ action: "prefer", name, cue: inferred.cue }));
}

export function showChoices(choices, undo) {
  redraw($("#choices"), choices.map((choice) => {
    const item = copyOf("#choice");
    const button = $("button", item);
    $(".action", item).textContent = ACTIONS[choice.action];
    $(".name", item).textContent = choice.name;
    $(".note", item).textContent = noteOn(choice);
    button.dataset.key = `${choice.action} ${choice.name}`;
    button.ariaLabel = `Undo: ${button.textContent.trim()}`;
    button.classList.toggle("unknown", Boolean(choice.unknown));
    button.onclick = () => undo(choice);
    return item;
  }));
  $("#preference").hidden = !choices.length;
  $("#strength-control").hidden = choices.every((choice) => isFilter(choice) || choice.unknown);
}

export function showStrength(strength) {
  $("#strength").value = strength;
  $("#strength-value").textContent = strength.toFixed(2);
}

function noteOn({ unknown, cue, weight }) {
  if (unknown) return "ignored: no such genre";
  if (cue) return `you typed “${cue}”`;
  return weight ? `weight ${weight}` : "";
}
