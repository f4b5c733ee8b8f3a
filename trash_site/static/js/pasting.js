// A pasted document is cut into scenes, and text from a word processor keeps its headings and quotations.
import { write } from "./editor.js";

const byId = (id) => document.getElementById(id);
const HEADING = /^(?:#{1,6}[ \u00a0]|#{2,6}\S|\**(?:sc[eè]ne|acte?|chapitre|chapter) +(?:\d+|[IVX]+)\b)/gim;
const BLOCKS = "h1, h2, h3, h4, h5, h6, p, li, tr, pre, div, blockquote";
const styleOf = (element) => element.dataset.css ?? "";

function wordsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/[ \t\r\n]+/g, " ");
  if (node.nodeType !== Node.ELEMENT_NODE || /mso-list: *ignore/i.test(styleOf(node))) return "";
  if (node.matches("br")) return "\n";
  const words = [...node.childNodes].map(wordsOf).join("");
  const isBold = node.matches("b, strong, span") && /font-weight: *(700|bold)/.test(styleOf(node) || (node.matches("span") ? "" : "font-weight:bold"));
  if (isBold && !node.closest("h1, h2, h3, h4, h5, h6")) return words.replace(/\S(.*\S)?/g, "**$&**");
  return node.matches("td, th") ? `${words.trim()} · ` : words;
}

// Word has styles for these. Google Docs has a title in large type, and only an indent for a quotation.
const isTitle = (block) => block.matches(".MsoTitle, .title") || /font-size: *26pt/.test(styleOf(block.firstElementChild ?? block));
const isListed = (block) => block.closest("li") || /mso-list/.test(styleOf(block));
const isQuoted = (block) =>
  block.closest("blockquote, .MsoQuote, .MsoIntenseQuote") || (!isListed(block) && /margin-left: *([2-9]\d|\d{3})[.\d]*pt/.test(styleOf(block)));

// Each block, with the words that are its own and not those of a block inside it.
function* blocksIn(element) {
  let words = "";
  for (const node of element.childNodes) {
    if (element.matches("tr") || !(node.matches?.(BLOCKS) || node.querySelector?.(BLOCKS))) {
      words += wordsOf(node);
      continue;
    }
    yield [element, words];
    words = "";
    yield* blocksIn(node);
  }
  yield [element, words.replace(/ · $/, "")];
}

// Null if it has neither a heading nor a quotation: its plain text is then as good.
function asMarkdown(html) {
  // The page's policy forbids styles, even in a document that is only read.
  const inert = html.replace(/<style[^]*?<\/style>/gi, "").replace(/<[^<>]+>/g, (tag) => tag.replace(/\sstyle=/gi, " data-css="));
  const { body } = new DOMParser().parseFromString(inert, "text/html");
  const blocks = [...blocksIn(body)].filter(([, words]) => words.trim());
  const hasTitle = blocks.some(([block]) => block.matches("p") && isTitle(block));
  const levelOf = (block) => (block.matches("p") && isTitle(block) ? 1 : /^H\d$/.test(block.tagName) && Math.min(6, Number(block.tagName[1]) + hasTitle));
  if (!blocks.some(([block]) => levelOf(block) || isQuoted(block))) return null;
  const lines = blocks.map(([block, words], at) => {
    const text = words.trim().replace(/ *\n */g, "\n");
    const next = blocks[at + 1]?.[0];
    if (levelOf(block)) return `${"#".repeat(levelOf(block))} ${text.replaceAll("\n", " ").replaceAll("**", "")}\n\n`;
    if (isQuoted(block)) return text.replace(/^(> ?)?/gm, "> ") + (next && isQuoted(next) ? "\n>\n" : "\n\n");
    return isListed(block) ? `- ${text}${next && isListed(next) ? "\n" : "\n\n"}` : `${text}\n\n`;
  });
  return lines.join("").trim();
}

function fill(area, text) {
  area.value = text;
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("paste", (event) => {
  const { target: area, clipboardData } = event;
  if (!["scene-text", "pasted", "mission-notes"].includes(area.id)) return;
  const rich = asMarkdown(clipboardData.getData("text/html"));
  const text = rich ?? clipboardData.getData("text/plain");
  if (area.id === "scene-text" && text.match(HEADING)?.length > 1) {
    event.preventDefault();
    fill(byId("pasted"), text);
    // In a scene that has words already, the headings may be its own: ask.
    byId("document").showPopover();
    if (!area.value.trim()) byId("paste-form").requestSubmit();
  } else if (rich) {
    event.preventDefault();
    write(area, rich);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.id !== "paste-as-is") return;
  const text = byId("pasted").value;
  fill(byId("pasted"), "");
  byId("document").hidePopover();
  if (text) write(byId("scene-text"), text);
});
