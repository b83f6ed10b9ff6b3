// Draws each `.graph` from the Plotly figure at its data-src, or in the script named by its
// data-figure. Figures give colours as "var(--name)", so they follow the page's theme.

const dark = matchMedia("(prefers-color-scheme: dark)");
const DATE_WIDTH = 70; // Pixels for one date on an axis, with the gap to the next.
const Y_LABELS_WIDTH = 45;

// The browser knows the months and separators of every language, so Plotly needs no files for them.
function locale() {
  const { lang } = document.documentElement;
  const months = (month) =>
    Array.from({ length: 12 }, (_, index) => new Date(2001, index).toLocaleString(lang, { month }));
  const parts = new Intl.NumberFormat(lang).formatToParts(10000.5);
  const sign = (type) => parts.find((part) => part.type === type).value;
  const format = {
    months: months("long"),
    shortMonths: months("short"),
    decimal: sign("decimal"),
    thousands: sign("group"),
  };
  return { locale: lang, locales: { [lang]: { format } } };
}

async function figureText(element) {
  const { src, figure } = element.dataset;
  return src ? (await fetch(src)).text() : document.getElementById(figure).textContent;
}

async function show(element) {
  const text = await figureText(element);
  const draw = () => {
    const style = getComputedStyle(element);
    const themed = text.replace(/"var\((--[a-z-]+)\)"/g, (_, name) =>
      JSON.stringify(style.getPropertyValue(name).trim()));
    const { data, layout } = JSON.parse(themed);
    if (layout.xaxis?.type === "date") {
      // Plotly fits in at least five dates, however narrow the graph is.
      const width = element.clientWidth - layout.margin.r - Y_LABELS_WIDTH;
      layout.xaxis.nticks = Math.min(Math.max(Math.floor(width / DATE_WIDTH), 3), 7);
    }
    return Plotly.react(element, data, layout, { displayModeBar: false, responsive: true, ...locale() });
  };
  await draw();
  dark.addEventListener("change", draw);
  screen.orientation?.addEventListener("change", draw);

  // A point that carries a game's id leads to that game.
  element.on("plotly_click", ({ points }) => {
    const game = points.find((point) => point.customdata)?.customdata;
    if (game && element.dataset.games) location.assign(element.dataset.games.replace("/0/", `/${game}/`));
  });
}

document.querySelectorAll(".graph").forEach(show);
