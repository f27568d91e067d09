// One turn of a session: the prompt, what was recalled for it, the tool calls and the reply.
import { useData } from "../lib/data.js"
import { count } from "../lib/format.js"
import { KINDS } from "../lib/items.js"
import { html } from "../lib/preact.js"
import { Badge, Disclosure, Empty, ItemLink, Loaded, Time } from "./basics.js"
import { Clamped, Highlighted, Markdown } from "./text.js"

const CUT_MARKER = "[…]"
const SUMMARY_CHARS = 120
const STATUSES = { ok: ["done", ""], failed: ["failed", "fail"], unknown: ["no result", ""] }

const CutNotice = ({ text }) =>
  text.includes(`\n${CUT_MARKER}\n`) &&
  html`<p class="meta">This was too long to keep whole. The part at ${CUT_MARKER} was cut when it was captured.</p>`

function Call({ call: { what, status, output } }) {
  const [word, tone] = STATUSES[status]
  const line = what.replace(/\s+/g, " ")
  const isShort = line.length <= SUMMARY_CHARS && !what.includes("\n")
  const summary = html`<${Badge} tone=${tone}>${word}<//> <code>${isShort ? line : `${line.slice(0, SUMMARY_CHARS)}…`}
    </code>`
  if (isShort && !output) return html`<li class="plain">${summary}</li>`
  return html`<li><${Disclosure} summary=${summary}>
    ${() => [!isShort && what, output].filter(Boolean).map((text) => html`<pre class="stored">${text}</pre>
      <${CutNotice} text=${text} />`)}
  <//></li>`
}

function Calls({ turn }) {
  const state = useData("session/calls", { turn: turn.id }, { isLive: !turn.isOver })
  return html`<${Loaded} state=${state}>${(calls) => html`<ul class="calls">${calls.map((call) =>
    html`<${Call} call=${call} />`)}</ul>`}<//>`
}

// Turns a reason such as "topic deploy; words cents, float; meaning" into a sentence.
export function because(reason) {
  const parts = reason.split("; ").map((part) =>
    part
      .replace(/^topic /, "it is on the topic ")
      .replace(/^words /, "it shares the words ")
      .replace(/^meaning$/, "it is close in meaning"),
  )
  return `Why: ${parts.join("; ")}.`
}

export const Recalled = ({ recall, children }) => html`<li>
  <${Badge} tone="accent">${KINDS[recall.kind]?.noun ?? recall.kind}<//> <${ItemLink} item=${recall.item}>
    ${recall.title}<//>
  ${!recall.item && html` <${Badge}>no longer kept<//>`}
  <p class="meta">${because(recall.reason)} ${children}</p>
</li>`

// `query` and `quote` are highlighted. A turn that `isChosen` is shown whole.
export function Turn({ turn, recalls = [], query, quote, isChosen = false }) {
  const work = [
    count(turn.calls, "tool call"),
    turn.failed && `${turn.failed} failed`,
    turn.files && `${count(turn.files, "file")} edited`,
  ]
  return html`<li class="card stack turn ${turn.agent ? "subagent" : ""} ${isChosen ? "chosen" : ""}">
    <p class="meta">
      <strong>${turn.agent ? `Subagent: ${turn.agent}` : "You"}</strong><${Time} value=${turn.time} />
      ${!turn.isOver && html`<${Badge}>no reply<//>`}
    </p>
    ${
      turn.prompt &&
      html`<${Clamped} isOpen=${isChosen}><p class="prompt" dir="auto"><${Highlighted} text=${turn.prompt}
        query=${query} quote=${quote} /></p><//>
      <${CutNotice} text=${turn.prompt} />`
    }
    ${recalls.length > 0 && html`<ul class="recalled" aria-label="Recalled in this turn">${recalls.map((recall) =>
      html`<${Recalled} recall=${recall} />`)}</ul>`}
    ${turn.calls > 0 && html`<${Disclosure} summary=${work.filter(Boolean).join(", ")}>${() =>
      html`<${Calls} turn=${turn} />`}<//>`}
    ${turn.reply.length > 0 && html`<${Clamped} isOpen=${isChosen}><${Markdown} tree=${turn.reply} query=${query} />
      <//>`}
    ${turn.commits.map(({ hash, subject }) => html`<p><${Badge} tone="accent">commit<//> <${ItemLink}
      item=${{ kind: "commit", id: hash.slice(0, 10) }}>${subject}<//></p>`)}
    ${!(turn.prompt || turn.calls || turn.reply.length) && html`<${Empty}>Nothing of this turn was captured.<//>`}
  </li>`
}
