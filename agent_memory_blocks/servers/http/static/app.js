// The viewer's entry point: signing in, choosing a project, and switching between pages.
import { get, session } from "./api.js"
import { blocks } from "./blocks.js"
import { field, fill, h } from "./dom.js"
import { health } from "./health.js"
import { journal } from "./journal.js"
import { seen } from "./seen.js"
import { sessions } from "./sessions.js"

const PAGES = {
  blocks: ["Blocks", blocks],
  journal: ["Journal and notes", journal],
  sessions: ["Sessions", sessions],
  seen: ["What the agent sees", seen],
  health: ["Health", health],
}
const [nav, chooser, alert, main] = ["nav", "#project", "#alert", "main"].map((name) => document.querySelector(name))
const hasDraft = () => main.querySelector("[data-unsaved]")
let shown

function signIn() {
  const input = h("input", { type: "password", autocomplete: "off", required: true })
  const onsubmit = (event) => {
    event.preventDefault()
    session.token = input.value.trim()
    start()
  }
  fill(alert, session.token && "That token is not this server's.")
  fill(main, h("form.card", { onsubmit }, field("Token, as the server printed it", input), h("button.primary", "Open")))
  input.focus()
}

async function show() {
  const name = location.hash.slice(1) in PAGES ? location.hash.slice(1) : "blocks"
  if (hasDraft() && !confirm("Discard your unsaved text?")) {
    chooser.value = session.project
    return history.replaceState(null, "", `#${shown}`)
  }
  shown = name
  session.project = chooser.value
  for (const link of nav.children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null
  document.title = `${PAGES[name][0]} · Agent memory`
  const page = h("div.page")
  fill(alert)
  fill(main, page)
  await PAGES[name][1](page)
}

async function start() {
  if (location.hash.startsWith("#token=")) {
    session.token = decodeURIComponent(location.hash.slice("#token=".length))
    history.replaceState(null, "", location.pathname)
  }
  if (!session.token) return signIn()
  const projects = await get("projects", { project: "" })
  const name = ({ root }) => root.split(/[/\\]/).at(-1)
  const label = (one) => (projects.filter((other) => name(other) === name(one)).length > 1 ? one.root : name(one))
  fill(chooser, projects.map((each) => h("option", { value: each.key, selected: each.key === session.project }, label(each))))
  await show()
}

fill(nav, Object.entries(PAGES).map(([name, [title]]) => h("a", { href: `#${name}` }, title)))
chooser.addEventListener("change", show)
addEventListener("hashchange", () => (location.hash.startsWith("#token=") || !chooser.length ? start() : show()))
addEventListener("beforeunload", (event) => hasDraft() && event.preventDefault())
addEventListener("unhandledrejection", (event) => {
  event.preventDefault()
  if (event.reason.status === 401 && !hasDraft()) signIn()
  else fill(alert, event.reason.message)
})
start()
