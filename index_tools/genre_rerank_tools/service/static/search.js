// From what the searcher has asked for to all that the page shows.

import { get } from "./api.js";
import { Palette } from "./palette.js";
import { MAX_PAGE, PAGE_SIZE, parametersOf } from "./state.js";

const LEAST_COMPARED = 100;
const MAX_SIZE = 1000;

/** The `state` that comes back is the one asked for, as the service understood it. */
export async function search(asked, signal) {
  const palette = new Palette(await get("genres", [], signal));
  const state = { ...asked, choices: asked.choices.map((choice) => palette.checked(choice)) };
  const depth = () => state.page * PAGE_SIZE;

  let found = await onePage(state, PAGE_SIZE, signal);
  // With `collapse` the total counts chunks, so the hits are counted here, one past this page.
  const hitCount = state.collapse ? (await topHits(state, depth() + 1, signal)).hits.length : found.total;
  const lastPage = Math.min(MAX_PAGE, Math.ceil(hitCount / PAGE_SIZE) || 1);
  if (state.page > lastPage) {
    state.page = lastPage;
    found = await onePage(state, PAGE_SIZE, signal);
  }
  adoptGenreTerms(state, found);

  // Down to this page at least, so that the direction of every hit's move is known.
  const byTopic = { ...state, q: found.topic, choices: [], strength: null, infer: false };
  const hasPreference = found.inferred || state.choices.some((choice) => !choice.unknown);
  const plain = hasPreference ? await topHits(byTopic, Math.max(LEAST_COMPARED, depth()), signal) : null;
  return { state, palette, found, plain, lastPage };
}

function onePage(state, size, signal) {
  const known = state.choices.filter((choice) => !choice.unknown);
  const parameters = parametersOf({ ...state, choices: known });
  return get("search", [...parameters, ["infer", state.infer], ["size", size]], signal);
}

async function topHits(state, count, signal) {
  const size = Math.min(count, MAX_SIZE);
  const requests = Math.ceil(Math.min(count, MAX_PAGE * PAGE_SIZE) / size);
  const replies = await Promise.all(
    Array.from({ length: requests }, (_, i) => onePage({ ...state, page: i + 1 }, size, signal)));
  return { ...replies[0], hits: replies.flatMap((reply) => reply.hits) };
}

/** A typed `genre:forum` becomes a choice like any other, which the controls show and can undo. */
function adoptGenreTerms(state, { topic, preference }) {
  const filters = ["only", "without"].flatMap((action) =>
    preference[action].map((name) => ({ action, name })));
  const isNew = ({ action, name }) =>
    !state.choices.some((choice) => choice.action === action && choice.name === name);
  state.choices.push(...filters.filter(isNew));
  if (filters.length) state.q = topic;
}
