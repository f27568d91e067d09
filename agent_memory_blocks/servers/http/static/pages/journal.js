// The Journal page: search the entries, or write one.
import { html } from "../lib/preact.js"
import { Button, PageHead } from "../parts/basics.js"
import { useEditing } from "../parts/editor.js"
import { SearchResults } from "../parts/results.js"
import { EntryEditor } from "./entry-editor.js"

export function JournalPage({ overview }) {
  const { isEditing, start, stop, opener } = useEditing()
  return html`<${PageHead} title="Journal"
    about="Decisions, findings and fixes. An entry never changes: a correction supersedes it.">
      <${Button} class="primary" buttonRef=${opener} onClick=${start}>New entry<//>
    <//>
    ${isEditing && html`<section class="card stack"><h2>New entry</h2>
      <${EntryEditor} hasTeam=${overview.scopes.includes("team")} onClose=${stop} /></section>`}
    <${SearchResults} kind="journal" label="Search the journal"
      nothingYet="The journal is empty. Agents write here as they work, or you can write the first entry." />`
}
