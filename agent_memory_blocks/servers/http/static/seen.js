// The page "What the agent sees": the standing context, recent recalls, and what would be recalled for a prompt.
import { get, tool } from "./api.js"
import { badge, empty, field, fill, gauge, h, when, whenTyped } from "./dom.js"

const judged = (item, verdict) =>
  h("li", verdict, " ", h("strong", item.title), h("p.meta", `${item.kind} ${item.id} · fit ${item.fit}, threshold ${item.bar} · ${item.reason}`))

function trial() {
  const answer = h("div", { "aria-live": "polite" })
  const oninput = whenTyped(async (isLatest) => {
    const found = input.value.trim() && (await tool("memoryRecall", { query: input.value, explain: true }))
    if (!isLatest()) return
    if (!found) return fill(answer)
    const items = [...found.injected.map((item) => judged(item, badge("added", ".ok"))), ...found.missed.map((item) => judged(item, badge(item.leftOut)))]
    fill(answer, found.context ? h("pre", found.context) : empty("Nothing would be added."), h("ul.plain", items), found.warnings.map((each) => h("p.meta", each)))
  })
  const input = h("textarea", { rows: 2, placeholder: "Add a discount to the order total", oninput })
  return h("section.card", field("Try a prompt", input), answer)
}

export async function seen(page) {
  const { context, maxChars, recalls } = await get("seen")
  const size = [...context].length
  const recalled = recalls.map((each) => h("li", h("strong", `${each.kind} ${each.id}`), h("p.meta", badge(each.host), when(each.time), each.reason)))
  const standing = h(
    "section.card",
    h("div.row", h("h2", "In every conversation"), gauge(size, maxChars, "Characters of standing context")),
    h("p.meta", `Roughly ${Math.round(new Blob([context]).size / 4).toLocaleString()} tokens`),
    h("pre.whole", context),
  )
  const lately = h("section.card", h("h2", "Recalled lately"), recalled.length ? h("ul.plain", recalled) : empty("Nothing in this project's captured sessions."))
  fill(page, h("div.grid", standing, h("div.list", trial(), lately)))
}
