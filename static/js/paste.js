// Sends pasted cells as a file: a file may be 200 MB, but a form's text only 2.5 MB.
const LONGEST_TEXT = 500_000;

document.addEventListener("formdata", ({ formData }) => {
  const cells = formData.get("cells") ?? "";
  if (cells.length > LONGEST_TEXT && !formData.get("file").name) {
    formData.set("file", new File([cells], document.getElementById("id_cells").dataset.name));
    formData.set("cells", "");
  }
}, true);
