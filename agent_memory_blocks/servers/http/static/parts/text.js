// Stored text on the page: with matches highlighted, as a diff, as markdown, or cut to a height.
import { h, html, useLayoutEffect, useRef, useState } from "../lib/preact.js"

const SMALL_WORDS =
  /^(the|and|for|how|why|what|when|did|does|was|are|with|from|that|this|we|do|is|to|of|in|on|it|i|an?)$/i
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u
const MAX_WORDS = 50

// Like the search, this matches pairs of characters in scripts without spaces, and other words without their endings.
function patternFor(query) {
  const words = (query.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .filter((word) => !SMALL_WORDS.test(word))
    .slice(0, MAX_WORDS)
  const parts = words.flatMap((word) => {
    const characters = [...word]
    if (UNSPACED.test(word)) return [word, ...characters.slice(1).map((second, index) => characters[index] + second)]
    if (word.length <= 3) return `(?<![a-z])${word}s?(?![a-z])`
    return `${word.replace(/(?<=.{4})(ing|ed|es|s|e)$/i, "")}(?:(?:ing|ed|es|s|e)(?![a-z]))?`
  })
  return parts.length ? new RegExp(`(${parts.join("|")})`, "iu") : null
}

// The parts of a text, of which every second is a match.
function splitAtMatches(text, query, quote) {
  const start = quote ? text.indexOf(quote) : -1
  if (start >= 0) return [text.slice(0, start), quote, text.slice(start + quote.length)]
  const pattern = patternFor(query)
  return pattern ? text.split(pattern) : [text]
}

// Highlights a `quote` if the text has it, and otherwise the words of a `query`.
export function Highlighted({ text, query = "", quote }) {
  return splitAtMatches(text, query, quote).map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part))
}

// A text as it is stored. Each line is an element that outlives changes to the others, and so does a selection in it.
export function StoredText({ text, query, lapsedLines = [] }) {
  const seen = new Map()
  const lines = text.split("\n").map((line, index) => {
    seen.set(line, (seen.get(line) ?? 0) + 1)
    const hasLapsed = lapsedLines.includes(index)
    return html`<div key="${seen.get(line)} ${line}"
      class="line ${hasLapsed ? "lapsed" : ""} ${line.startsWith("- ") ? "item" : ""}" dir="auto">
      <${Highlighted} text=${line} query=${query} />${hasLapsed && html` <span class="badge warn">lapsed</span>`}
    </div>`
  })
  return html`<div class="stored">${lines}</div>`
}

// A unified diff, without its two header lines.
export function Diff({ text }) {
  const lines = text.split("\n").slice(3)
  const line = (each) =>
    each.startsWith("@@")
      ? html`<span class="gap">⋯</span>`
      : h({ "+": "ins", "-": "del" }[each[0]] ?? "span", null, each.slice(1))
  return lines.length
    ? html`<div class="stored diff">${lines.map(line)}</div>`
    : html`<p class="empty">No difference.</p>`
}

const TAGS = {
  paragraph: "p",
  bullet_list: "ul",
  ordered_list: "ol",
  list_item: "li",
  blockquote: "blockquote",
  fence: "pre",
  code_block: "pre",
  code_inline: "code",
  strong: "strong",
  table: "table",
  thead: "thead",
  tbody: "tbody",
  tr: "tr",
  th: "th",
  td: "td",
}

// The tree that the server makes of a reply. Its headings are only bold, so that they stay out of the page's outline.
export function Markdown({ tree, query }) {
  function element(node) {
    if (typeof node === "string") return html`<${Highlighted} text=${node} query=${query} />`
    const [type, start, ...children] = node
    if (type === "hr") return html`<hr />`
    if (type === "heading") return html`<p><strong>${children.map(element)}</strong></p>`
    return TAGS[type]
      ? h(TAGS[type], type === "ordered_list" ? { start: start ?? 1 } : null, children.map(element))
      : children.map(element)
  }
  return html`<div class="markdown" dir="auto">${tree.map(element)}</div>`
}

// Content that is cut to a height, with a button to see all of it if it is. `showsEnd` cuts the start instead.
export function Clamped({ children, showsEnd = false, isOpen = false }) {
  const box = useRef()
  const [isWhole, setWhole] = useState(isOpen)
  const [isLong, setLong] = useState(false)
  useLayoutEffect(() => {
    if (!isWhole) setLong(box.current.firstChild.offsetHeight > box.current.clientHeight + 1)
  })
  const classes = [!isWhole && "clamped", !isWhole && isLong && "cut", showsEnd && "from-end"].filter(Boolean).join(" ")
  return html`<div>
    <div ref=${box} class=${classes}><div>${children}</div></div>
    ${isLong && html`<button type="button" class="link" aria-expanded=${isWhole} onClick=${() => setWhole(!isWhole)}>
      ${isWhole ? "Show less" : "Show all"}</button>`}
  </div>`
}
