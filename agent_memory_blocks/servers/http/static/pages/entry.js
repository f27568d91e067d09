// One journal entry: read it, correct it, retract it, share it or purge it.
import { act } from "../lib/actions.js"
import { go, href } from "../lib/address.js"
import { get } from "../lib/api.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { html } from "../lib/preact.js"
import { onceCommitted } from "../lib/team.js"
import { Badge, Button, ItemLink, Loaded, PageHead, Time, Warnings } from "../parts/basics.js"
import { useEditing } from "../parts/editor.js"
import { purge } from "../parts/purge.js"
import { Validity } from "../parts/results.js"
import { share } from "../parts/share.js"
import { StoredText } from "../parts/text.js"
import { EntryEditor } from "./entry-editor.js"

const NOT_FOUND = 404
const backToList = () => go(href("journal"), { replace: true })
const EntryLink = ({ id, children }) => html`<${ItemLink} item=${{ kind: "journal", id }}>${children}<//>`

async function retract({ id, isTeam }) {
  const fate = isTeam
    ? `This holds for the whole team${onceCommitted()}. If nobody else can have the entry yet, its file is deleted.`
    : "Its file stays, and you can bring it back on this page."
  const body = html`<p>No search will find it, and no agent will be given it.</p><p>${fate}</p>`
  if (await ask({ title: "Retract this entry?", body, confirm: "Retract", isDanger: true })) {
    await act(
      "tools/memoryForget",
      { id, scope: isTeam ? "team" : null },
      { after: ({ result }) => result.isDeleted && backToList() },
    )
  }
}

// A retraction is an entry of its own. It has no text to lose, unless it was written by hand.
async function bringBack(retraction) {
  if ((await get("entry", { id: retraction })).body) await purge("entry", retraction)
  else await act("purge", { entry: retraction, dryRun: false }, { text: "The entry is back." })
}

function EntryView({ entry, query, hasTeam, editing }) {
  const { id, supersededBy, retractedBy } = entry
  const isCurrent = !supersededBy && !retractedBy
  const origin = [
    entry.isTeam ? entry.addedBy && `added ${entry.addedBy}` : entry.project,
    entry.branch && `on ${entry.branch}`,
    entry.agent,
    entry.model,
  ]
  return html`<article class="card stack" aria-label=${entry.title}>
    <p class="meta">
      <${Time} value=${entry.created} />${entry.isTeam && html`<${Badge} tone="team">team<//>`}
      ${entry.tags.map((tag) => html`<${Badge}>${tag}<//>`)}<${Validity} of=${entry} />
      ${retractedBy && html`<${Badge} tone="fail">retracted<//>`}
    </p>
    ${supersededBy && html`<p class="notice">This no longer holds. <${EntryLink} id=${supersededBy}>Read the entry that
      corrects it.<//></p>`}
    ${retractedBy && html`<p class="notice">This entry is retracted, so no search finds it.</p>`}
    <${Warnings} list=${entry.warnings.slice(retractedBy ? 1 : 0)} />
    ${entry.body && html`<${StoredText} text=${entry.body} query=${query} />`}
    ${entry.supersedes.length > 0 && html`<p class="meta">It supersedes ${entry.supersedes.map((earlier) =>
      html`<${EntryLink} id=${earlier}>an earlier entry<//>`)}</p>`}
    <p class="meta">
      ${[id, ...origin].filter(Boolean).join(" · ")}
      ${entry.sessionId && html`<${ItemLink} item=${{ kind: "session", id: entry.sessionId }}>Open its session<//>`}
    </p>
    <div class="actions">
      ${isCurrent && html`<${Button} buttonRef=${editing.opener} onClick=${editing.start}>Correct<//>`}
      ${isCurrent && hasTeam && !entry.isTeam &&
        html`<${Button} onClick=${() => share(id, null, (shared) => go(href("entry", { id: shared.id })))}>Share…<//>`}
      ${retractedBy && html`<${Button} onClick=${() => bringBack(retractedBy)}>Bring it back<//>`}
      ${!retractedBy && html`<${Button} class="danger" onClick=${() => retract(entry)}>Retract…<//>`}
      <${Button} class="danger" onClick=${() => purge("entry", id, backToList)}>Purge…<//>
    </div>
  </article>`
}

export function EntryPage({ params, overview }) {
  const state = useData("entry", { id: params.id })
  const editing = useEditing()
  const onClose = (done) => (done ? go(href("entry", { id: done.result.id })) : editing.stop())
  return html`<${PageHead} title=${state.data?.title ?? "Journal entry"}><a href=${href("journal")}>All entries</a><//>
    ${
      editing.isEditing
        ? html`<section class="card stack">
          <h2>Correction</h2>
          ${state.error?.status === NOT_FOUND && html`<p class="notice">The old entry was purged just now, so yours is
            saved on its own.</p>`}
          <p class="meta">It is saved as a new entry. The old one is kept, marked as superseded, and agents are given
            the new one.</p>
          <${EntryEditor} corrects=${state.lastData} isGone=${state.error?.status === NOT_FOUND} onClose=${onClose} />
        </section>`
        : html`<${Loaded} state=${state}>${(found) => html`<${EntryView} entry=${found} query=${params.q}
          hasTeam=${overview.scopes.includes("team")} editing=${editing} />`}<//>`
    }`
}
