// Keeps the snippet and its preview in step with the options, and copies the snippet.

const [options, snippet, preview, copy, copied] =
  ["embed-options", "snippet", "preview", "copy", "copied"].map((id) => document.getElementById(id));
let latestQuery;

options.addEventListener("input", async () => {
  if (!options.checkValidity()) return;
  const query = (latestQuery = `?${new URLSearchParams(new FormData(options))}`);
  const page = new DOMParser().parseFromString(await (await fetch(query)).text(), "text/html");
  if (query !== latestQuery) return;
  snippet.value = page.getElementById("snippet").value;
  preview.replaceChildren(...page.getElementById("preview").children);
  copied.textContent = "";
});

copy.hidden = false;
copy.addEventListener("click", async () => {
  snippet.select();
  try {
    await navigator.clipboard.writeText(snippet.value);
    copied.textContent = copied.dataset.done;
  } catch {
    // Pages served without HTTPS have no clipboard.
    copied.textContent = copied.dataset.selected;
  }
});
