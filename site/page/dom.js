// Strings among the children become text nodes, so they can never be markup.
export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, text);

export const SITE = new URL("..", document.currentScript.src);

// Some text, with a button that copies it. Where that is forbidden, the text is left selected.
export function copyable(text, label) {
  const box = make("input", { value: text, readOnly: true, ariaLabel: label, onfocus: () => box.select() });
  const copy = button("Copy", async () => {
    box.focus();
    const copied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Selected";
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  });
  return make("div", { className: "copyable" }, box, copy);
}
