// The links to the pages, and the choice of the project. On a narrow screen they are behind a button.
import { address, href, open } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { lastPart } from "../lib/format.js"
import { html, useState } from "../lib/preact.js"
import { forgetToken } from "../lib/token.js"
import { reloadUnlessKept } from "../lib/unsaved.js"
import { Select } from "./fields.js"
import { useSettled } from "./lists.js"

const COUNT_DELAY_MS = 1000
const ICON = document.querySelector("link[rel=icon]").href

// `links` has the title of each page by its name, and `section` is the name of the one to mark as current.
export function Sidebar({ links, section, projects }) {
  const { params, visit } = address.use()
  const [openedAt, setOpenedAt] = useState(null)
  const isOpen = openedAt === visit
  const label = ({ root }) =>
    projects.filter((other) => lastPart(other.root) === lastPart(root)).length > 1 ? root : lastPart(root)
  const choices = Object.fromEntries(projects.map((project) => [project.key, label(project)]))
  // Counting takes a moment, so the page goes first. The Inbox page says the number itself.
  const isCounted = useSettled(section !== "inbox", COUNT_DELAY_MS, false) && section !== "inbox"
  const waiting = useData(isCounted && "inbox/count", { project: params.project }, { pollMs: 30_000 }).data
  const [, setTries] = useState(0)
  async function chooseProject(project) {
    await open(href(section, { project }))
    setTries((tries) => tries + 1) // if the user has stayed, this puts the old choice back
  }
  const link = ([page, title]) =>
    html`<a href=${href(page)} aria-current=${page === section ? "page" : null}>${title}
      ${page === "inbox" && waiting > 0 && html`<span class="badge" aria-hidden="true">${waiting}</span>`}</a>`
  return html`<header class="sidebar">
    <div class="row">
      <a class="brand" href=${href("blocks")}><img src=${ICON} alt="" width="20" height="20" />Agent memory</a>
      <button type="button" class="menu" aria-expanded=${isOpen} aria-controls="menu"
        onClick=${() => setOpenedAt(isOpen ? null : visit)}>Menu</button>
    </div>
    <div id="menu" class="stack ${isOpen ? "open" : ""}">
      <${Select} label="Project" choices=${choices} value=${params.project ?? projects[0]?.key}
        onChange=${chooseProject} />
      <nav aria-label="Main">${Object.entries(links).map(link)}</nav>
      <button type="button" class="link" onClick=${() => reloadUnlessKept(forgetToken)}>Sign out</button>
    </div>
  </header>`
}
