// A form of rows, filled in by keyboard: Enter moves on, and a new row follows the last one used.

(() => {
  const form = document.querySelector("form[data-rows]");
  const template = form.querySelector("template");
  const save = form.querySelector("[data-save]");
  const rowCount = form.elements["row-TOTAL_FORMS"];
  const mostRows = Number(form.elements["row-MAX_NUM_FORMS"].value);

  const rows = () => [...form.querySelectorAll("fieldset:not(details *)")];
  const boxes = (row) => [...row.querySelectorAll("input[type=text]:not(.extras *)")];
  const scores = (row) => [...row.querySelectorAll("[data-score]")];
  const result = (row) => row.querySelector("[name$=-result]");

  function addRow() {
    const number = Number(rowCount.value);
    if (!template || number >= mostRows) return;
    template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", number));
    rowCount.value = number + 1;
  }

  // Whoever gave the last result without scores will want to give the next one that way too.
  function startOfRowAfter(row) {
    const next = rows()[rows().indexOf(row) + 1];
    if (!next) return save;
    const skipsScores = "paired" in next.dataset && result(row).value && !scores(row)[0].value;
    return skipsScores ? result(next) : boxes(next)[0];
  }

  function after(field, row) {
    const own = boxes(row);
    if (!own.includes(field)) return startOfRowAfter(row);
    if (field === own[0] && !("paired" in row.dataset) && own.every((box) => !box.value)) return save;
    const [firstScore] = scores(row);
    const skipsScore = (box) => box !== firstScore && "score" in box.dataset && !firstScore.value;
    const next = own.slice(own.indexOf(field) + 1).find((box) => !skipsScore(box));
    return next ?? (firstScore && !firstScore.value ? result(row) : startOfRowAfter(row));
  }

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const row = event.target.closest("fieldset");
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      form.requestSubmit(save);
    } else if (rows().includes(row)) {
      event.preventDefault();
      const next = after(event.target, row);
      next.focus();
      next.select?.();
    }
  });

  form.addEventListener("input", (event) => {
    if (event.target.closest("fieldset") === rows().at(-1)) addRow();
  });

  const doubtful = form.querySelector("[aria-invalid=true], [name$=-confirmed]:not(:checked)");
  const start = "focus" in form.dataset ? form.querySelector("fieldset input[type=text]") : null;
  (doubtful ?? start)?.focus();
})();
