// The viewer's entry point: the list of pages, and the frame around the one that the address names.
import { outcome } from "./lib/actions.js"
import { address, href, open } from "./lib/address.js"
import { connection } from "./lib/api.js"
import { refresh, useData } from "./lib/data.js"
import { Dialog } from "./lib/dialog.js"
import { useKeys } from "./lib/input.js"
import { html, render, useLayoutEffect, useRef } from "./lib/preact.js"
import { team } from "./lib/team.js"
import { BlocksPage } from "./pages/blocks.js"
import { CommitPage } from "./pages/commit.js"
import { EntryPage } from "./pages/entry.js"
import { HealthPage } from "./pages/health.js"
import { HistoryPage } from "./pages/history.js"
import { InboxPage } from "./pages/inbox.js"
import { JournalPage } from "./pages/journal.js"
import { MaintenancePage } from "./pages/maintenance.js"
import { NotePage } from "./pages/note.js"
import { NotesPage } from "./pages/notes.js"
import { PromptPage } from "./pages/prompt.js"
import { RelationsPage } from "./pages/relations.js"
import { SearchPage } from "./pages/search.js"
import { SessionPage } from "./pages/session.js"
import { SessionsPage } from "./pages/sessions.js"
import { TeamPage } from "./pages/team.js"
import { PageHead } from "./parts/basics.js"
import { Sidebar } from "./parts/sidebar.js"
import { SignIn, Tray } from "./parts/tray.js"

// A page has a `title` in the sidebar, or else belongs to the `section` of one that has.
const PAGES = {
  search: { title: "Search", Page: SearchPage },
  blocks: { title: "Blocks", Page: BlocksPage },
  notes: { title: "Notes and rules", Page: NotesPage },
  journal: { title: "Journal", Page: JournalPage },
  inbox: { title: "Inbox", Page: InboxPage },
  sessions: { title: "Sessions", Page: SessionsPage },
  team: { title: "Team", Page: TeamPage },
  relations: { title: "Relations", Page: RelationsPage },
  seen: { title: "What the agent sees", Page: PromptPage },
  history: { title: "History", Page: HistoryPage },
  health: { title: "Health", Page: HealthPage },
  maintenance: { title: "Maintenance", Page: MaintenancePage },
  note: { section: "notes", Page: NotePage },
  entry: { section: "journal", Page: EntryPage },
  session: { section: "sessions", Page: SessionPage },
  commit: { section: "search", Page: CommitPage },
}
const LINKS = Object.fromEntries(Object.entries(PAGES).flatMap(([name, { title }]) => (title ? [[name, title]] : [])))

function focusSearch() {
  const box = document.querySelector("main input[type=search]")
  if (box) box.focus()
  else open(href("search"))
}

function App() {
  const { page, params, visit, isUsersStep } = address.use()
  const name = Object.hasOwn(PAGES, page) ? page : "blocks"
  const { Page, section = name } = PAGES[name]
  const projects = useData("projects", { project: null }, { isLive: false }).lastData
  const overview = useData("overview", { project: params.project })
  const isSignedOut = connection.use() === "signed-out"
  useKeys({ "/": focusSearch })
  // If an action has led to this page, its outcome stays.
  useLayoutEffect(() => {
    if (isUsersStep) outcome.set(null)
  }, [visit])

  team.space = overview.lastData?.hubSpace ?? null

  // A list waits to be updated, but what was purged has to go at once.
  const lastPurge = overview.lastData?.lastPurge
  const knownPurge = useRef()
  useLayoutEffect(() => {
    if (knownPurge.current) refresh()
    knownPurge.current = lastPurge
  }, [lastPurge])

  function content() {
    if (!projects)
      return isSignedOut && html`<div class="sign-in stack"><h1>Agent memory</h1><${SignIn} hasFocus /></div>`
    if (params.project && !projects.some(({ key }) => key === params.project) && overview.error) {
      return html`<${PageHead} key=${visit} title="Unknown project" />
        <p role="alert">This address names a project that is not known here. Choose one from the menu.</p>`
    }
    return html`<${Page} key=${visit} params=${params} overview=${overview.lastData ?? { scopes: [] }} />`
  }
  return html`<div class=${projects ? "frame" : ""}>
      ${
        projects &&
        html`<button type="button" class="skip" onClick=${() => document.querySelector("h1").focus()}>Skip to the
          page</button>
        <${Sidebar} links=${LINKS} section=${section} projects=${projects} />`
      }
      <div key="content" class="content"><main class="stack">${content()}</main>
        <${Tray} isSignedIn=${Boolean(projects)} /></div>
    </div>
    <${Dialog} />`
}

render(html`<${App} />`, document.querySelector("#app"))
