// The lists of hits, and the stored text of a page that has no web address.

import { get } from "./api.js";
import { $, copyOf, element } from "./dom.js";
import { PAGE_SIZE } from "./state.js";

/** `plain` is the ranking by topic alone, or null if there is no preference to compare with. */
export function showHits({ state, found, plain, palette }) {
  const start = (state.page - 1) * PAGE_SIZE;
  const plainHits = plain?.hits ?? [];
  const places = new Map(plainHits.map((hit, i) => [hit.id, i + 1]));
  const best = (plainHits[0] ?? found.hits[0])?.topical || 1;

  const ranked = found.hits.map((hit, i) => {
    const item = itemOf(hit, start + i + 1, palette);
    showBar($(".bar", item), hit, best);
    if (plain) showMove($(".move", item), start + i + 1, places.get(hit.id), plainHits.length);
    return item;
  });
  const beside = plainHits.slice(start, start + PAGE_SIZE);
  $("#ranked ol").replaceChildren(...ranked);
  $("#plain ol").replaceChildren(...beside.map((hit, i) => itemOf(hit, start + i + 1, palette)));
  $("main").classList.toggle("comparing", Boolean(plain));
}

function itemOf(hit, rank, palette) {
  const item = copyOf("#hit");
  $(".rank", item).textContent = rank;
  $("h3", item).append(linkTo(hit));
  $(".address", item).textContent = hit.url ?? hit.id;
  $(".snippet", item).append(...marked(hit.snippet, hit.marks));
  $(".genre", item).textContent = genresOf(hit, palette) || "no genre";
  return item;
}

function linkTo(hit) {
  const textContent = hit.title || hit.id;
  if (/^https?:\/\//i.test(hit.url)) return element("a", { textContent, href: hit.url });
  return element("button", { textContent, ariaHasPopup: "dialog", onclick: () => read(hit) });
}

async function read(hit) {
  const text = element("span", { textContent: "Loading…" });
  $("#reader-title").textContent = hit.title || hit.id;
  $("#reader-text").replaceChildren(text);
  $("#reader").showModal();
  text.textContent = await get("page", { id: hit.id }).then((page) => page.text, (e) => e.message);
}

function genresOf({ genres, subgenres, scores }, palette) {
  const withScore = (name) => `${name} ${Math.round(100 * scores[name])}%`;
  const path = (genre) => [genre, ...subgenres.filter((name) => palette.genreOf(name) === genre)];
  return genres.map((genre) => path(genre).map(withScore).join(" › ")).join(", ");
}

function showBar(bar, { topical, factor, score }, best) {
  $(".topical", bar).style.width = `${Math.min(100, 100 * topical / best)}%`;
  $(".final", bar).style.width = `${Math.min(100, 100 * score / best)}%`;
  bar.ariaLabel = bar.title =
    `score ${score.toFixed(2)} = topic ${topical.toFixed(2)} × genre ${factor.toFixed(2)}`;
}

/** A hit with no place `before` came from below the `compared` hits, so it has risen. */
function showMove(move, rank, before, compared) {
  const risen = (before ?? compared + 1) - rank;
  const arrow = `${risen > 0 ? "▲" : "▼"}${Math.abs(risen)}${before ? "" : "+"}`;
  move.textContent = risen ? arrow : "=";
  move.ariaLabel = move.title = `${before ? `number ${before}` : `below ${compared}`} by topic alone`;
  if (risen) move.classList.add(risen > 0 ? "up" : "down");
}

function marked(snippet, marks) {
  const characters = [...snippet]; // the marks count code points
  const edges = [0, ...marks.flat(), characters.length];
  return edges.slice(1).map((stop, i) => {
    const textContent = characters.slice(edges[i], stop).join("");
    return i % 2 ? element("mark", { textContent }) : textContent;
  });
}
