// The hub's space that the project has joined: how it stands, syncing with it, and leaving it.
import { act } from "../lib/actions.js"
import { ask } from "../lib/dialog.js"
import { count } from "../lib/format.js"
import { html } from "../lib/preact.js"
import { Button, Time, Warnings } from "../parts/basics.js"

async function leave({ space }) {
  const body = html`<p>This project's agents no longer get its facts, notes and rules. Nothing changes on the hub, and
    texts that were not sent are kept. To come back you need a token.</p>`
  if (await ask({ title: `Leave ${space}?`, body, confirm: "Leave", isDanger: true })) await act("hub/leave", {})
}

export function HubCard({ status }) {
  const { space, url, user, role, lastSync, waiting, error, notices, refused, warnings } = status
  const kept = refused.slice(0, 5).map((path) => `Not shared, and kept: ${path}`)
  return html`<section class="card stack" aria-label="Hub">
    <h2>The space ${space}</h2>
    <p><code>${url}</code>, as ${user} (${role ?? "no access"})</p>
    <p>Last sync: ${lastSync ? html`<${Time} value=${lastSync} />` : "never"}. ${count(waiting.length, "change")} waiting.
    </p>
    <${Warnings} list=${[error, ...notices, ...kept, ...warnings].filter(Boolean)} />
    <div class="actions">
      <${Button} onClick=${() => act("hub/sync", {})}>Sync now<//>
      <${Button} onClick=${() => leave(status)}>Leave…<//>
    </div>
  </section>`
}
