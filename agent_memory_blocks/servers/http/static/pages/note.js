// One note or rule: read it, edit it, or write a new one.
import { act } from "../lib/actions.js"
import { go, href } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { itemHref } from "../lib/items.js"
import { html } from "../lib/preact.js"
import { onceCommitted } from "../lib/team.js"
import { Button, Loaded, PageHead, Warnings } from "../parts/basics.js"
import { useEditing } from "../parts/editor.js"
import { Triggers } from "../parts/rule.js"
import { share } from "../parts/share.js"
import { StoredText } from "../parts/text.js"
import { NoteEditor } from "./note-editor.js"
import { NoteMarks } from "./notes.js"

const backToList = () => go(href("notes"), { replace: true })

async function deleteNote({ folder, id, name, rule, scope }) {
  const body = html`<p>
    ${rule ? "This rule will no longer fire" : "Agents will no longer get this note"}
      ${scope === "team" && `, for the whole team${onceCommitted()}`}. You can undo this, also later from History.
  </p>
  ${rule && html`<${Triggers} rule=${rule} />`}`
  if (
    await ask({
      title: `Delete the ${scope} ${rule ? "rule" : "note"} “${name}”?`,
      body,
      confirm: "Delete",
      isDanger: true,
    })
  ) {
    await act("notes/delete", { folder, id }, { after: backToList })
  }
}

async function allowOnce({ folder, id }) {
  const body = html`<p>The next call that this rule would stop goes through, from any agent, if it comes within 30
    minutes.</p>`
  if (await ask({ title: "Let one call through?", body, confirm: "Allow once" }))
    await act("rules/allow-once", { folder, id })
}

function NoteView({ note, query, hasTeam, editing }) {
  const { id, rule, draft } = note
  const toTeamCopy = (shared) => go(href("note", { folder: "team", id: shared.id }), { replace: true })
  return html`<article class="card stack" aria-label=${note.name}>
    <p class="meta"><${NoteMarks} note=${note} />${note.addedBy && html`<span>added ${note.addedBy}</span>`}</p>
    <${Warnings} list=${note.warnings} />
    ${rule && html`<${Triggers} rule=${rule} />`}
    ${draft.description && html`<p dir="auto"><span class="meta">When it applies:</span> ${draft.description}</p>`}
    ${draft.text && html`<${StoredText} text=${draft.text} query=${query} />`}
    <p class="meta">${note.path}</p>
    ${!note.isEditable && html`<p class="notice">This file belongs to another tool, or to a project around this one.
      Change it there.</p>`}
    <div class="actions">
      ${note.isEditable && !note.isInMerge && html`<${Button} buttonRef=${editing.opener}
        onClick=${editing.start}>Edit<//>`}
      ${rule && rule.action !== "note" && !rule.lapsed &&
        html`<${Button} onClick=${() => allowOnce(note)}>Allow once…<//>`}
      ${note.isEditable &&
        html`<a class="button" href=${href("history", { name: `${note.scope}/notes/${id}` })}>History</a>`}
      ${hasTeam && note.scope !== "team" &&
        html`<${Button} onClick=${() => share(id, note.path, toTeamCopy)}>Share…<//>`}
      ${note.isEditable && html`<${Button} class="danger" onClick=${() => deleteNote(note)}>Delete…<//>`}
    </div>
  </article>`
}

export function NotePage({ params, overview }) {
  const state = useData(!params.new && "note", { folder: params.folder, id: params.id })
  const editing = useEditing()
  // The editor stays open if the note is deleted meanwhile.
  const note = state.lastData

  function onClose(done) {
    if (done && itemHref(done.item) !== itemHref(note ?? {})) go(itemHref(done.item), { replace: true })
    else if (params.new) backToList()
    else editing.stop()
  }

  return html`<${PageHead}
    title=${params.new ? `New ${params.new === "rule" ? "rule" : "note"}` : (note?.name ?? "Note")}>
    <a href=${href("notes")}>All notes and rules</a><//>
    ${
      params.new || editing.isEditing
        ? html`<section class="card"><${NoteEditor} note=${note} isRule=${params.new === "rule" || Boolean(note?.rule)}
          scopes=${overview.scopes} onClose=${onClose} /></section>`
        : html`<${Loaded} state=${state}>${(found) => html`<${NoteView} note=${found} query=${params.q}
          hasTeam=${overview.scopes.includes("team")} editing=${editing} />`}<//>`
    }`
}
