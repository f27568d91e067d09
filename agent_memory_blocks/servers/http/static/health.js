// The Health page: what doctor and lint find, and the state of sync.
import { get } from "./api.js"
import { badge, count, empty, fill, h, when } from "./dom.js"

const RANKS = { fail: 0, warn: 1, ok: 2 }
const section = (title, ...content) => h("section.card", h("h2", title), content)

function syncState(sync) {
  if (!sync) return empty("Not set up. Run: agent-memory sync init <url>")
  return [
    h("p", h("code", sync.url)),
    h("p", "Last sync: ", sync.lastSync ? when(sync.lastSync) : "never"),
    h(sync.isOld ? "p.notice" : "p", `${count(sync.waiting, "change")} waiting`, sync.waitingSince && [", since ", when(sync.waitingSince)]),
    [sync.error, ...sync.conflicts].filter(Boolean).map((text) => h("p.notice", text)),
    Object.entries(sync.leftOut).map(([root, why]) => h("p.meta", `Left out: ${root}, as ${why}.`)),
  ]
}

export async function health(page) {
  fill(page, empty("Checking…"))
  const { checks, lint, sync } = await get("health")
  const check = ({ status, name, detail, fix }) => h("li", badge(status, `.${status}`), " ", h("strong", name), h("p.meta", detail), fix && h("p", fix))
  const problem = ({ kind, path, message }) => h("li", badge(kind, kind === "suggestion" ? "" : ".warn"), " ", message, h("p.meta", path))
  const doctor = section("Doctor", h("ul.plain", checks.toSorted((a, b) => RANKS[a.status] - RANKS[b.status]).map(check)))
  const found = section("Lint", lint.length ? h("ul.plain", lint.map(problem)) : empty("No problems found."))
  fill(page, h("div.grid", doctor, h("div.list", found, section("Sync", syncState(sync)))))
}
