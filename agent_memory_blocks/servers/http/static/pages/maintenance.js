// The Maintenance page: what is done to memory as a whole.
import { act } from "../lib/actions.js"
import { post } from "../lib/api.js"
import { ask } from "../lib/dialog.js"
import { html, useState } from "../lib/preact.js"
import { Button, PageHead, useTask, Warnings } from "../parts/basics.js"
import { Input } from "../parts/fields.js"
import { purge } from "../parts/purge.js"
import { Sync } from "./sync.js"
import { Export, Import } from "./transfer.js"

const TIDYING = {
  merged: "Duplicates to merge",
  moved: "Facts to move to the journal",
  condensed: "Old sessions to sum up in the journal",
}

async function tidy() {
  const { result, warnings } = await post("tools/memorySleep", { dryRun: true })
  const steps = Object.entries(TIDYING).filter(([field]) => result[field].length)
  const question = ({ kind, between }) =>
    html`<li>${kind}: ${between.map(({ place, text }) => html`<p class="meta">${place}: “${text}”</p>`)}</li>`
  const body = html`${steps.length === 0 && html`<p>There is nothing to tidy.</p>`}
    ${steps.map(([field, title]) => html`<h3>${title}</h3><ul>${result[field].map((line) => html`<li>${line}</li>`)}
      </ul>`)}
    ${result.decide.length > 0 && html`<h3>Left for you to decide</h3><ul class="rows">${result.decide.map(question)}
      </ul>`}
    <${Warnings} list=${warnings} />`
  if (await ask({ title: "Tidy memory?", body, confirm: steps.length > 0 && "Tidy" }))
    await act("tools/memorySleep", {}, { text: "Tidied." })
}

const Tidy = () => html`<section class="card stack">
  <h2>Tidy up</h2>
  <p>Merge duplicates, make room in full blocks, and sum up old sessions. You see what would change first.</p>
  <div class="actions"><${Button} onClick=${tidy}>Tidy…<//><${Button} onClick=${() => act("health/reindex", {})}>Update
    the search index<//></div>
</section>`

function PurgeText() {
  const [text, setText] = useState("")
  const [run, isBusy] = useTask()
  function onSubmit(event) {
    event.preventDefault()
    run(() => purge("text", text, () => setText("")))
  }
  return html`<form class="card stack" aria-label="Purge a text" onSubmit=${onSubmit}>
    <h2>Purge a text</h2>
    <p>Remove a secret or a name for good: from blocks, notes, the journal, sessions and history, in every project. You
      see every place first.</p>
    <${Input} label="Text to purge" required spellcheck=${false} value=${text} onChange=${setText} />
    <div class="actions"><button class="danger" aria-busy=${isBusy}>Purge…</button></div>
  </form>`
}

export const MaintenancePage = ({
  overview,
}) => html`<${PageHead} title="Maintenance" about="Tidy, purge, sync, import and export." />
  <div class="grid">
    <div class="stack"><${Tidy} /><${PurgeText} /><${Sync} /></div>
    <div class="stack"><${Import} scopes=${overview.scopes} maxBytes=${overview.maxUploadBytes} /><${Export} /></div>
  </div>`
