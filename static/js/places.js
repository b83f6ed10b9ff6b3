// Enter goes down a column of scores, places or teams. In the last player's row it saves the game.

document.querySelector(".seats.places").addEventListener("keydown", (event) => {
  const { column } = event.target.dataset;
  if (event.key !== "Enter" || !column) return;
  const boxes = [...event.currentTarget.querySelectorAll(`input[data-column=${column}]`)];
  const isSeated = (box) => box.closest(".seat").querySelector("[data-picker]").value;
  const next = boxes.slice(boxes.indexOf(event.target) + 1).find(isSeated);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});
