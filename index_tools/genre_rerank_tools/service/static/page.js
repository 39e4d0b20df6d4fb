// The URL holds all the state. Text from pages is only ever set as text, never as markup.
const SIZE = 10;
const COMPARED = 100; // how deep in the plain ranking a hit's old place is looked for
const MAX_DEPTH = 10000;
const WISHES = ["prefer", "avoid", "only", "without"];
const GENRE_TERM = /(^|\s)-?genre:("[^"]+"|\S+)/gi;
const $ = (selector, root = document) => root.querySelector(selector);
const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);
const state = () => new URLSearchParams(location.search);
const pageOf = (parameters) => Math.max(1, parseInt(parameters.get("page")) || 1);
let latest = 0;

async function get(path, parameters = []) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { headers });
  $("#unlock").hidden = response.status !== 401;
  if (response.status === 401) throw new Error("Enter the access token.");
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.detail);
  return reply;
}

function go(change) {
  const parameters = state();
  const page = pageOf(parameters);
  parameters.delete("page");
  change(parameters, page);
  history.pushState(null, "", `?${parameters}`);
  show();
}

async function show() {
  const turn = ++latest;
  const parameters = state();
  const [q, page] = [parameters.get("q") ?? "", pageOf(parameters)];
  const wishes = [...parameters].filter(([key]) => [...WISHES, "strength"].includes(key));
  const topic = q.replace(GENRE_TERM, " ");
  $("#query").value = q;
  $("#strength").value = $("#strength-value").value = parameters.get("strength") ?? "0.8";
  try {
    if (!$("#chips").children.length) addChips((await get("genres")).genres);
    const [wished, plain, compared] = await Promise.all([
      get("search", [["q", q], ["page", page], ...wishes]),
      get("search", { q: topic, page }),
      get("search", { q: topic, size: COMPARED }),
    ]);
    if (turn !== latest) return;
    const first = (page - 1) * SIZE + 1;
    const places = new Map(compared.hits.map((hit, i) => [hit.id, i + 1]));
    plain.hits.forEach((hit, i) => places.set(hit.id, first + i));
    const best = compared.hits[0]?.score || 1;
    showHits("#plain", plain.hits, first, best);
    showHits("#wished", wished.hits, first, best, places);
    showChips(parameters, wished.facets);
    showPaging(page, wished.total);
    showStatus(wished.total ? `${wished.total.toLocaleString()} found` : "Nothing found");
  } catch (error) {
    if (turn !== latest) return;
    for (const column of ["#plain", "#wished"]) showHits(column, []);
    showChips(parameters, {});
    showPaging(page, 0);
    showStatus(error.message, true);
  }
}

function showStatus(message, failed = false) {
  $("#status").textContent = message;
  $("#status").classList.toggle("failed", failed);
}

function showPaging(page, total) {
  const pages = Math.max(1, Math.ceil(Math.min(total, MAX_DEPTH) / SIZE));
  $("#page").textContent = `Page ${page} of ${pages}`;
  $("#previous").disabled = page <= 1;
  $("#next").disabled = page >= pages;
}

// Made once and then updated, so that the keyboard's focus stays where it is.
function addChips(genres) {
  $("#chips").replaceChildren(...Object.entries(genres).map(([genre, meaning]) => {
    const chip = copyOf("#chip");
    $(".name", chip).textContent = chip.ariaLabel = chip.dataset.genre = genre;
    chip.title = meaning;
    for (const button of chip.querySelectorAll("button")) {
      button.ariaLabel = `${button.textContent} ${genre}`;
      button.onclick = () => go((parameters) => {
        const wasOn = parameters.has(button.value, genre);
        for (const wish of WISHES) parameters.delete(wish, genre);
        if (!wasOn) parameters.append(button.value, genre);
      });
    }
    return chip;
  }));
}

function showChips(parameters, facets) {
  const counts = new Map(Object.entries(facets));
  for (const chip of $("#chips").children) {
    $(".count", chip).textContent = (counts.get(chip.dataset.genre) ?? 0).toLocaleString();
    for (const button of chip.querySelectorAll("button")) {
      button.ariaPressed = parameters.has(button.value, chip.dataset.genre);
    }
  }
}

function showHits(column, hits, first, best, places) {
  $(`${column} ol`).replaceChildren(...hits.map((hit, i) => {
    const item = copyOf("#hit");
    $(".rank", item).textContent = first + i;
    if (places) showMove($(".move", item), places.get(hit.id), first + i);
    $("a", item).textContent = hit.title || hit.id;
    if (/^https?:\/\//i.test(hit.url)) $("a", item).href = hit.url;
    $(".address", item).textContent = hit.url ?? hit.id;
    $(".snippet", item).append(...marked(hit.snippet, hit.marks));
    $(".genre", item).textContent =
      hit.genres.map((genre) => `${genre} ${Math.round(100 * hit.scores[genre])}%`).join(", ") || "no genre";
    $(".topical", item).style.width = `${Math.min(100, 100 * hit.topical / best)}%`;
    $(".final", item).style.width = `${Math.min(100, 100 * hit.score / best)}%`;
    $(".bar", item).ariaLabel = $(".bar", item).title =
      `topic ${hit.topical.toFixed(2)} × genre ${hit.factor.toFixed(2)}`;
    $(".score", item).textContent = hit.score.toFixed(2);
    return item;
  }));
}

function showMove(element, before, now) {
  if (before === undefined) {
    element.textContent = now <= COMPARED ? `▲${COMPARED + 1 - now}+` : "";
    element.title = `not in the top ${COMPARED} by topic alone`;
  } else {
    element.textContent = before === now ? "=" : `${before > now ? "▲" : "▼"}${Math.abs(before - now)}`;
    element.title = `number ${before} by topic alone`;
  }
  if (before !== now) element.classList.add(before < now ? "down" : "up");
}

function marked(snippet, marks) {
  const characters = [...snippet]; // the marks count code points
  const edges = [0, ...marks.flat(), characters.length];
  return edges.slice(1).map((stop, i) => {
    const text = characters.slice(edges[i], stop).join("");
    return i % 2 ? Object.assign(document.createElement("mark"), { textContent: text }) : text;
  });
}

$("#search").onsubmit = (event) => {
  event.preventDefault();
  go((parameters) => parameters.set("q", $("#query").value));
};
$("#unlock").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("#token").value.trim());
  show();
};
$("#strength").oninput = () => ($("#strength-value").value = $("#strength").value);
$("#strength").onchange = () => go((parameters) => parameters.set("strength", $("#strength").value));
for (const [button, step] of [["#previous", -1], ["#next", 1]]) {
  $(button).onclick = () => {
    go((parameters, page) => parameters.set("page", page + step));
    scrollTo(0, 0);
  };
}
onpopstate = show;
show();
