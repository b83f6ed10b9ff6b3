// Makes each player field a combobox: https://www.w3.org/WAI/ARIA/apg/patterns/combobox/
//
// The text box stays the field, so what it shows is what is sent. Tab or Enter takes the
// highlighted option, and an option is only ever highlighted for the text now in the box.
// Whoever types faster than the list appears keeps exactly what they typed.

(() => {
  const PAUSE_IN_TYPING = 120; // Milliseconds.
  let made = 0;

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  class Picker {
    options = [];
    active = null;
    isUnsettled = false; // Typed in since the last choice.

    constructor(input) {
      const id = `picker-${++made}`;
      const label = input.ariaLabel ?? input.labels[0]?.textContent;
      this.input = input;
      this.list = element("ul", { id, role: "listbox", ariaLabel: label, hidden: true });
      this.list.tabIndex = -1; // Browsers would make a list that scrolls a stop for Tab.
      this.note = element("small", { id: `${id}-note`, ariaLive: "polite" });

      const hadFocus = this.hasFocus;
      const wrapper = element("div", { className: "picker" });
      input.replaceWith(wrapper);
      wrapper.append(input, this.list, this.note);
      if (hadFocus) input.focus();

      Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
      input.setAttribute("aria-controls", id);
      const described = input.getAttribute("aria-describedby") ?? "";
      input.setAttribute("aria-describedby", `${described} ${this.note.id}`.trim());

      input.addEventListener("input", () => this.typed());
      input.addEventListener("keydown", (event) => this.pressed(event));
      input.addEventListener("blur", () => this.left());
      input.addEventListener("click", () => this.offerIfInDoubt());
      // Keeps the focus in the box, whose blur would close the list before the click.
      this.list.addEventListener("mousedown", (event) => event.preventDefault());
    }

    get hasFocus() {
      return document.activeElement === this.input;
    }

    // The server's answer for the text in the box, or null if that has changed or there is none.
    async ask() {
      const text = this.input.value;
      const query = new URLSearchParams({ q: text });
      if ("mayCreate" in this.input.dataset) query.set("create", "");
      if (this.input.dataset.ladder) query.set("ladder", this.input.dataset.ladder);
      try {
        const answer = await (await fetch(`${this.input.dataset.picker}?${query}`)).json();
        return text === this.input.value ? answer : null;
      } catch {
        return null; // The form still checks the name when it is sent.
      }
    }

    typed() {
      this.close();
      this.isUnsettled = true;
      this.note.textContent = "";
      this.timer = setTimeout(() => this.offer(), PAUSE_IN_TYPING);
    }

    offerIfInDoubt() {
      if (this.isUnsettled || this.input.ariaInvalid === "true") this.offer();
    }

    async offer(fallback = null) {
      const turn = (this.turn = Symbol());
      const answer = await this.ask();
      if (!answer?.options.length || turn !== this.turn || !this.hasFocus) return;
      this.options = answer.options;
      if (this.options.length === 1 && this.options[0].value === this.input.value) {
        this.choose(this.options[0]); // There is nothing to offer, so nothing covers the form.
        return;
      }
      this.list.replaceChildren(...this.options.map((option, index) => this.row(option, index)));
      this.list.hidden = false;
      this.input.ariaExpanded = "true";
      this.highlight(answer.preferred ?? fallback);
      this.list.scrollIntoView({ block: "nearest" });
    }

    row(option, index) {
      const row = element("li", { id: `${this.list.id}-${index}`, role: "option" });
      row.append(`${option.value} `, element("small", { textContent: option.detail }));
      row.addEventListener("click", () => this.choose(option));
      return row;
    }

    highlight(index) {
      this.active = index;
      [...this.list.children].forEach((row, own) => (row.ariaSelected = String(own === index)));
      this.input.removeAttribute("aria-activedescendant");
      if (index === null) return;
      this.input.setAttribute("aria-activedescendant", this.list.children[index].id);
      this.list.children[index].scrollIntoView({ block: "nearest" });
    }

    close() {
      clearTimeout(this.timer);
      this.turn = null;
      this.highlight(null);
      this.list.hidden = true;
      this.input.ariaExpanded = "false";
    }

    choose({ value, detail }) {
      this.close();
      this.isUnsettled = false;
      this.input.value = value;
      this.note.textContent = detail;
      this.input.dispatchEvent(new Event("change", { bubbles: true }));
    }

    pressed(event) {
      if (event.isComposing) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) {
        event.preventDefault();
        this.move(step);
      } else if (event.key === "Escape") {
        this.close();
      } else if (this.active !== null && ["Tab", "Enter"].includes(event.key)) {
        const option = this.options[this.active];
        // Enter on a name that is already whole sends the form, as it would without the list.
        if (event.key === "Enter" && option.value !== this.input.value) event.preventDefault();
        this.choose(option);
      }
    }

    move(step) {
      if (this.list.hidden) {
        this.close();
        this.offer(0);
        return;
      }
      const count = this.options.length;
      this.highlight(((this.active ?? (step > 0 ? -1 : 0)) + step + count) % count);
    }

    async left() {
      this.close();
      const answer = this.isUnsettled && (await this.ask());
      if (answer) this.note.textContent = answer.note;
    }
  }

  function makePickers(root) {
    root.querySelectorAll("input[data-picker]:not([role])").forEach((input) => new Picker(input));
  }

  makePickers(document);
  // Rows that a script adds later get their pickers too.
  new MutationObserver(() => makePickers(document)).observe(document.body, {
    childList: true,
    subtree: true,
  });
})();
