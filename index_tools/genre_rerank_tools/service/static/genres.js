// A chip for each genre with matches. A chip opens to show its subgenres and every action.

import { $, copyOf, redraw } from "./dom.js";
import { ACTIONS } from "./state.js";

const CHIPS_AT_REST = 6;
let openGenre = null;
let showingAll = false;

/** `choices` are those that are on. `toggle(action, name)` turns one on or off. */
export function showGenres({ found, palette }, choices, toggle) {
  const counts = new Map(Object.entries(found.facets));
  const isOn = (action, name) => choices.some((c) => c.action === action && c.name === name);
  const isChosen = (genre) => choices.some((choice) => palette.genreOf(choice.name) === genre);

  function draw() {
    const genres = [...counts.keys()];
    const atRest = genres.filter((genre, i) => i < CHIPS_AT_REST || isChosen(genre));
    const shown = showingAll ? genres : atRest;
    const others = genres.length - atRest.length;
    if (!shown.includes(openGenre)) openGenre = null;
    redraw($("#chips"), [...shown.map(chip), ...(others ? [more(others)] : [])]);
    redraw($("#options"), openGenre === null ? [] : options(openGenre));
    $("#genres").hidden = !genres.length;
  }

  function chip(genre) {
    const item = described(copyOf("#chip"), genre, counts.get(genre));
    item.classList.toggle("chosen", isChosen(genre));
    wire($(".prefer", item), "prefer", genre);
    $(".prefer", item).title = palette.description(genre);
    const expand = $(".expand", item);
    expand.ariaLabel = expand.dataset.key = `Options for ${genre}`;
    expand.ariaExpanded = genre === openGenre;
    expand.onclick = () => {
      openGenre = genre === openGenre ? null : genre;
      draw();
      $("#options button")?.focus();
    };
    return item;
  }

  function more(others) {
    const item = copyOf("#more");
    const button = $("button", item);
    button.textContent = showingAll ? "Fewer" : `${others} more`;
    button.dataset.key = "more";
    button.onclick = () => {
      showingAll = !showingAll;
      draw();
    };
    return item;
  }

  function options(genre) {
    const subgenres = new Map(Object.entries(found.subgenre_facets)).get(genre) ?? {};
    return [[genre, counts.get(genre)], ...Object.entries(subgenres)].map(([name, count]) => {
      const item = described(copyOf("#option"), name, count);
      $(".meaning", item).textContent = palette.description(name);
      for (const button of item.querySelectorAll("button")) wire(button, button.value, name);
      return item;
    });
  }

  function wire(button, action, name) {
    button.ariaLabel = button.dataset.key = `${ACTIONS[action]} ${name}`;
    button.ariaPressed = isOn(action, name);
    button.onclick = () => toggle(action, name);
  }

  draw();
}

function described(item, name, count) {
  item.dataset.name = $(".name", item).textContent = name;
  $(".count", item).textContent = count.toLocaleString();
  return item;
}

$("#genres").onkeydown = (event) => {
  const opener = $(".expand[aria-expanded=true]");
  if (event.key !== "Escape" || !opener) return;
  opener.focus();
  opener.click();
};
