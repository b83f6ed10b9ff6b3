// Turns each player field into a picker that searches names, aliases and characters.
// Enter or Tab takes the highlighted name, and leaving the field keeps whatever was typed.

function makePicker(input) {
  let latest = 0;
  const picker = new TomSelect(input, {
    maxItems: 1,
    delimiter: "\n",
    splitOn: null,
    labelField: "label",
    searchField: [],
    selectOnTab: true,
    openOnFocus: false,
    closeAfterSelect: true,
    create: true,
    createOnBlur: true,
    loadThrottle: 60,
    refreshThrottle: 0,
    onType() {
      // Options for an earlier spelling must not be picked by a quick Tab.
      latest += 1;
      this.clear(true);
      this.clearOptions();
      this.refreshOptions(false);
    },
    async load(typed, done) {
      const request = latest;
      const query = new URLSearchParams({ q: typed });
      if ("mayCreate" in input.dataset) query.set("create", "");
      try {
        const { options } = await (await fetch(`${input.dataset.picker}?${query}`)).json();
        done(request === latest && this.isFocused && !this.items.length ? options : []);
      } catch {
        done();
      }
    },
    render: {
      option: ({ label, detail }, escape) =>
        `<div>${escape(label)} <small class="soft">${escape(detail ?? "")}</small></div>`,
      option_create: () => null,
      no_results: () => null,
    },
  });
  picker.control_input.setAttribute("aria-label", input.getAttribute("aria-label") ?? input.labels[0]?.textContent ?? "");
  if (input.autofocus) picker.focus();
}

function makePickers(root) {
  root.querySelectorAll("input[data-picker]:not(.tomselected)").forEach(makePicker);
}

makePickers(document);
document.addEventListener("htmx:load", (event) => makePickers(event.target));
