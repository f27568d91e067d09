// The page for the journal and the notes: search as you type, filters, and a chart of when items were written.
import { get, tool } from "./api.js"
import { badge, button, count, empty, field, fill, h, when, whenTyped } from "./dom.js"

const DAY = 86_400_000
const MOST_BARS = 90
const SMALL_WORDS = /^(the|and|for|how|why|what|did|does|was|are|with|from|that|this|we|do|is|to|of|in|on|it|an?)$/i
const day = (time) => new Date(time).toISOString().slice(0, 10)

// Highlights the words of `query` in `text`.
function marked(text, query) {
  const words = (query.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !SMALL_WORDS.test(word))
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u
  // Like the search, this matches pairs of characters in scripts without spaces, and other words without their endings.
  const parts = words.flatMap((word) =>
    unspaced.test(word)
      ? [word, ...[...word].slice(1).map((second, at) => [...word][at] + second)]
      : `${word.length > 4 ? word.replace(/(ing|ed|es|s)$/i, "") : word}\\p{Ll}*`,
  )
  if (!parts.length) return text
  return text.split(new RegExp(`(${parts.join("|")})`, "iu")).map((part, at) => (at % 2 ? h("mark", part) : part))
}

// A bar chart of the number of items over time. A click on a bar calls `choose` with the bar's first and last day.
function chart(days, choose) {
  const times = Object.keys(days).map((each) => Date.parse(each)).filter(Number.isFinite)
  if (!times.length) return null
  const last = Math.max(...times)
  const first = Math.min(...times, last - 29 * DAY)
  const span = Math.ceil(((last - first) / DAY + 1) / MOST_BARS) * DAY
  const bars = Array(Math.floor((last - first) / span) + 1).fill(0)
  for (const time of times) bars[Math.floor((time - first) / span)] += days[day(time)] ?? 0
  const highest = Math.max(...bars)
  const bar = (number, at) => {
    const [from, to, height] = [day(first + at * span), day(first + (at + 1) * span - DAY), Math.max(1, (40 * number) / highest)]
    const shape = { x: at + 0.1, y: 40 - height, width: 0.8, height, onclick: () => choose(from, to) }
    return h(number ? "rect.some" : "rect", shape, h("title", `${from === to ? from : `${from} to ${to}`}: ${number}`))
  }
  const about = `Activity: at most ${highest} in ${count(span / DAY, "day")}`
  const frame = { viewBox: `0 0 ${bars.length} 40`, preserveAspectRatio: "none", role: "img", "aria-label": about }
  return h("figure", h("svg", frame, bars.map(bar)), h("figcaption.row.meta", h("span", day(first)), h("span", about), h("span", day(last))))
}

function result(hit, query, isEverywhere) {
  const whole = h("div")
  async function ontoggle() {
    const read = await (hit.kind === "note" ? tool("memoryNote", { name: hit.id }) : tool("journalRead", { id: hit.id }))
    const triggers = Object.entries(read.triggers ?? {}).map(([name, values]) => `${name} ${values.join(", ")}`)
    const about = [read.path ?? read.id, read.agent, read.branch, triggers.length && `${read.action} on ${triggers.join("; ")}`]
    fill(whole, h("pre", marked(read.body, query)), h("p.meta", about.filter(Boolean).join(" · ")))
  }
  const marks = [hit.kind === "note" && badge("note", ".accent"), hit.tags.map((tag) => badge(tag)), hit.supersededBy && badge("superseded", ".warn"), hit.hasLapsed && badge("lapsed", ".warn")]
  const heading = h("span.row", h("strong", marked(hit.title, query)), h("span.meta", marks, isEverywhere && hit.project, when(hit.created)))
  return h("details.card", { ontoggle }, h("summary", heading, h("span.snippet", marked(hit.snippet, query))), whole)
}

export async function journal(page) {
  const [activity, total, results] = [h("div"), h("p.meta", { role: "status" }), h("div.list")]
  const select = (options) => h("select", Object.entries(options).map(([value, label]) => h("option", { value }, label)))
  const controls = {
    text: h("input", { type: "search", placeholder: "Ask in your own words" }),
    kind: select({ "": "Both", journal: "Journal", note: "Notes" }),
    tag: select({ "": "Any" }),
    everywhere: select({ "": "This project", yes: "All projects" }),
    since: h("input", { type: "date" }),
    until: h("input", { type: "date" }),
  }
  let limit = 30

  const search = whenTyped(async (isLatest) => {
    const query = Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value]))
    const found = await get("search", { ...query, limit })
    if (!isLatest()) return
    const tags = [...new Set([query.tag, ...Object.keys(found.tags).sort()])].filter(Boolean)
    const option = (tag) => h("option", { value: tag, selected: tag === query.tag }, `${tag} (${found.tags[tag] ?? 0})`)
    fill(controls.tag, h("option", { value: "" }, "Any"), tags.map(option))
    fill(activity, chart(found.days, (...ends) => (([controls.since.value, controls.until.value] = ends), search())))
    fill(total, count(found.total, "result"), found.warnings.map((warning) => h("span", warning)))
    const more = found.total > limit && limit < 1000 && button("Show more", () => ((limit *= 2), search()))
    const isBackwards = query.since && query.until && query.since > query.until
    const none = empty(isBackwards ? "The From date is after the To date." : Object.values(query).some(Boolean) ? "Nothing matches." : "Nothing yet. Agents write here as they work.")
    fill(results, found.hits.map((hit) => result(hit, query.text, query.everywhere)), found.total ? more : none)
  })
  const labels = { text: "Search", kind: "Kind", tag: "Tag", everywhere: "In", since: "From", until: "To" }
  const fields = Object.entries(controls).map(([name, control]) => field(labels[name], control))
  fill(page, h("div.filters", { role: "search", oninput: search }, fields), activity, total, results)
  search()
}
