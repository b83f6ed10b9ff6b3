// The screen asks every few seconds whether anything has changed, and turns the pages of its lists.

const POLL_MS = 3000;
const PATIENCE_MS = 10000;
const PAGE_MS = 8000;
const SMALLEST_TYPE = 0.5; // Of a bracket, in rem. One that needs less is shown piece by piece.
const SMALLEST_FOR_NAMES = 0.7; // Type shrinks this far to show whole names.
let turns = 0;

// A page is the items to show, and how far to scroll them.
function pagesOfList(box) {
  const pages = [];
  let top = -Infinity;
  for (const item of box.children) {
    const kept = item.matches("h3") ? item.nextElementSibling || item : item;
    if (kept.getBoundingClientRect().bottom - top > box.clientHeight + 1) {
      top = item.getBoundingClientRect().top;
      pages.push({ items: [] });
    }
    pages[pages.length - 1].items.push(item);
  }
  return pages;
}

function stops(length, room) {
  const count = Math.max(Math.ceil((length - 2) / room), 1);
  return Array.from({ length: count }, (_, i) => (i * (length - room)) / (count - 1 || 1));
}

function pagesOfBracket(box) {
  return [...box.children].filter((section) => section.offsetHeight).flatMap((section) => {
    const fits = () => section.offsetHeight <= box.clientHeight && section.offsetWidth <= box.clientWidth;
    const isCut = (name) => name.scrollWidth > name.clientWidth;
    const cutsNames = () => [...section.querySelectorAll("a.name")].some(isCut);
    for (let size = 1; size > SMALLEST_TYPE - 0.01; size -= 0.025) {
      section.style.fontSize = `${size}rem`;
      if (fits() && (size <= SMALLEST_FOR_NAMES || !cutsNames())) break;
    }
    return stops(section.offsetWidth, box.clientWidth).flatMap((left) =>
      stops(section.offsetHeight, box.clientHeight).map((top) => ({ items: [section], left, top })),
    );
  });
}

function turnPages() {
  for (const box of document.querySelectorAll(".pages")) {
    for (const item of box.children) item.hidden = false;
    if (getComputedStyle(box).overflow !== "hidden") continue; // A phone scrolls instead.
    const pages = "fitted" in box.dataset ? pagesOfBracket(box) : pagesOfList(box);
    const index = "firstOnly" in box.dataset ? 0 : turns % pages.length;
    const { items, left = 0, top = 0 } = pages[index] || { items: [] };
    for (const item of box.children) item.hidden = !items.includes(item);
    box.scrollTo(left, top);
    const counter = box.parentElement.querySelector("[data-page]");
    if (counter) counter.textContent = pages.length > 1 ? `${index + 1} / ${pages.length}` : "";
  }
}

// Whether the site answered.
async function update() {
  const screen = document.querySelector(".screen");
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const address = `?showing=${encodeURIComponent(screen.dataset.version)}`;
  const reply = await fetch(address, { signal: giveUp.signal });
  const isClosed = reply.redirected && new URL(reply.url).origin === location.origin;
  if (isClosed) location.reload(); // The club is now for members only, or this one is signed out.
  if (reply.status !== 200) return reply.status === 204;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector(".screen");
  if (!fresh) return false; // Such as the page of a guest network.
  screen.replaceWith(fresh);
  turnPages();
  return true;
}

async function poll() {
  document.querySelector(".offline").hidden = await update().catch(() => false);
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
setInterval(() => {
  turns += 1;
  turnPages();
}, PAGE_MS);
addEventListener("resize", turnPages);
document.fonts.ready.then(turnPages);
turnPages();
