// The editor and the Markdown reader: large, so they are a script of their own that loads last.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import MarkdownIt from "markdown-it";

function makeEditor(place, label, changed, submit) {
  const doc = place.textContent;
  const check = () => (submit(), true);
  const checking = ["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: check }));
  place.replaceChildren();
  const view = new EditorView({
    doc,
    parent: place,
    extensions: [
      keymap.of([...checking, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(classHighlighter)],
      [lineNumbers(), history(), bracketMatching(), EditorView.lineWrapping],
      EditorView.contentAttributes.of({ "aria-label": `${label}. Escape, then Tab, leaves the editor.` }),
      EditorView.updateListener.of((update) => update.docChanged && changed()),
    ],
  });
  const whole = () => ({ from: 0, to: view.state.doc.length });
  return {
    read: () => view.state.doc.toString(),
    write: (insert) => view.dispatch({ changes: { ...whole(), insert }, annotations: isolateHistory.of("full") }),
  };
}

// A verdict may quote the reader's own text, so it may hold no HTML, link or picture.
const markdown = new MarkdownIt({ html: false }).disable(["link", "image", "autolink"]);

dispatchEvent(new CustomEvent("editor", { detail: { makeEditor, renderMarkdown: (text) => markdown.render(text) } }));
