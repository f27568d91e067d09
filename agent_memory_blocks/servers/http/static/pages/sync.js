// Sync with the git remote: its state, a sync with a preview, and going back to an earlier commit.
import { act } from "../lib/actions.js"
import { post } from "../lib/api.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { count } from "../lib/format.js"
import { html, useState } from "../lib/preact.js"
import { Button, Disclosure, Loaded, Time, Warnings } from "../parts/basics.js"
import { Checkbox, Select } from "../parts/fields.js"

const LOG_STEP = 10
const DIRECTIONS = { both: "Both ways", pull: "Only receive", push: "Only send" }

async function restore({ commit }) {
  const { files } = await post("sync/restore", { commit, dryRun: true })
  const body = files.length
    ? html`<p>These files go back to how they were then. History can undo that for blocks and notes.</p><ul>
      ${files.map((file) => html`<li>${file}</li>`)}</ul>`
    : html`<p>Everything is as it was then.</p>`
  if (await ask({ title: "Go back to this sync?", body, confirm: files.length > 0 && "Restore" }))
    await act("sync/restore", { commit, dryRun: false })
}

function Log() {
  const [limit, setLimit] = useState(LOG_STEP)
  const state = useData("sync/log", { limit }, { isLive: false })
  const row = (each) => html`<li key=${each.commit} class="row">
    <div><p>${each.subject}</p><p class="meta"><${Time} value=${each.time} /></p></div>
    <${Button} onClick=${() => restore(each)}>Restore…<//>
  </li>`
  return html`<${Loaded} state=${state}>
    ${(log) => html`<ul class="rows">${log.map(row)}</ul>
      ${log.length >= limit && html`<div class="actions"><${Button} onClick=${() => setLimit(limit * 3)}>Show earlier
        ones<//></div>`}`}
  <//>`
}

function Status({ status }) {
  const [direction, setDirection] = useState("both")
  const [allowDeletes, setAllowDeletes] = useState(false)
  async function sync() {
    const preview = await post("sync", { direction, allowDeletes, dryRun: true })
    const body = html`<p class="lines">${preview.text}</p><${Warnings} list=${preview.warnings} />`
    if (preview.isEmpty || (await ask({ title: "Sync now?", body, confirm: "Sync" })))
      await act("sync", { direction, allowDeletes, dryRun: false })
  }
  const leftOut = Object.entries(status.leftOut).map(([root, why]) => `Left out: ${root}, as ${why}.`)
  return html`<p><code>${status.url}</code></p>
    <p>Last sync: ${status.lastSync ? html`<${Time}
      value=${status.lastSync} />` : "never"}. ${count(status.waiting, "change")} waiting${status.waitingSince &&
      html`, since <${Time} value=${status.waitingSince} />`}.</p>
    <${Warnings} list=${[status.error, ...status.conflicts, ...leftOut].filter(Boolean)} />
    <div class="filters">
      <${Select} label="Direction" choices=${DIRECTIONS} value=${direction} onChange=${setDirection} />
      <${Checkbox} label="Allow many deletions" value=${allowDeletes} onChange=${setAllowDeletes} />
    </div>
    <div class="actions"><${Button} onClick=${sync}>Sync…<//></div>
    <${Disclosure} summary="Earlier syncs">${() => html`<${Log} />`}<//>`
}

export function Sync() {
  const state = useData("sync", {}, { isLive: false })
  return html`<section class="card stack">
    <h2>Sync</h2>
    <${Loaded} state=${state}>
      ${({ status }) =>
        status
          ? html`<${Status} status=${status} />`
          : html`<p>Sync is not set up. To have one memory on several machines, run <code>
            ${"agent-memory sync init <url>"}</code> with a private git repository.</p>`}
    <//>
  </section>`
}
