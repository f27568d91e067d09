// The Sessions page: a list of agent sessions, and a timeline of the chosen one that updates while it runs.
import { get, whileShown } from "./api.js"
import { badge, button, count, empty, fill, h, when } from "./dom.js"

const MARKS = { ok: ["done", ""], failed: ["failed", ".fail"], unknown: ["no result", ""] }

export async function sessions(page) {
  const [list, timeline] = [h("ul.plain.sessions", { "aria-label": "Sessions" }), h("ol.timeline", { "aria-label": "Turns" })]
  const opened = new Set()
  let [id, stamp, limit] = ["", "", 30]

  // A collapsible section that stays open when the timeline is redrawn.
  function folded(key, summary, content) {
    const ontoggle = ({ target }) => (target.open ? opened.add(key) : opened.delete(key))
    return h("details", { open: opened.has(key), ontoggle }, h("summary", { "data-key": key }, summary), content)
  }

  function call({ what, status, output }, key) {
    const line = [badge(...MARKS[status]), " ", h("code", what)]
    return h("li", output ? folded(key, line, h("pre", output)) : line)
  }

  function turn(each) {
    const calls = h("ul.plain.calls", each.calls.map((one, at) => call(one, `${each.id}/${at}`)))
    const failed = each.calls.filter(({ status }) => status === "failed").length
    const about = [count(each.calls.length, "tool call"), failed && `${failed} failed`, each.files.length && `${count(each.files.length, "file")} edited`]
    return h(
      each.agent ? "li.card.subagent" : "li.card",
      h("p.meta", when(each.time), each.agent && badge(`subagent ${each.agent}`), !each.isOver && badge("no reply yet", ".warn")),
      each.prompt && h("p.said.prompt", each.prompt),
      each.calls.length > 0 && folded(each.id, about.filter(Boolean).join(", "), calls),
      each.reply && h("p.said", each.reply),
      each.commits.map((commit) => h("p", badge("commit", ".accent"), " ", h("code", commit))),
    )
  }

  function choice(session, chosen) {
    const onclick = () => ((id = session.id), refresh())
    const about = h("span.meta", badge(session.host), when(session.updated), count(session.turnCount, "turn"))
    return h("li", h("button", { onclick, "aria-pressed": String(session.id === chosen), "data-key": session.id }, h("strong", session.goal || session.id), about))
  }

  async function refresh() {
    const asked = id
    const found = await get("sessions", { id, stamp, limit })
    if (found.stamp === stamp || asked !== id) return
    stamp = found.stamp
    const focused = document.activeElement?.dataset.key
    const more = found.sessions.length >= limit && h("li", button("Show older", () => ((limit *= 2), refresh())))
    const none = found.capture ? "No sessions yet. They appear here when an agent with memory installed works in this project." : "Capture is switched off."
    fill(list, found.sessions.map((each) => choice(each, found.id)), more)
    fill(timeline, found.turns.length ? found.turns.toReversed().map(turn) : h("li", empty(none)))
    if (focused) [...page.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused)?.focus({ preventScroll: true })
  }
  fill(page, h("div.split", list, timeline))
  await refresh()
  whileShown(page, refresh)
}
