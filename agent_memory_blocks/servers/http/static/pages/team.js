// The Team page: all that the repository or the hub shares, with who added it.
import { act } from "../lib/actions.js"
import { post } from "../lib/api.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { count } from "../lib/format.js"
import { html } from "../lib/preact.js"
import { Badge, Button, Empty, ItemLink, Loaded, Message, PageHead, Warnings } from "../parts/basics.js"
import { Pager, SearchBox, useSettled } from "../parts/lists.js"
import { HubCard } from "./hub.js"

const setMuted = (id, muted) => act("team/mute", { id, muted }, { undo: ["team/mute", { id, muted: !muted }] })

async function check() {
  const { files, findings, warnings } = await post("team/check", {})
  const row = (each) =>
    html`<li><${Message} text="${each.problem} ${each.advice}" /><p class="meta">${each.path}, line ${each.line}</p>
      </li>`
  const body = html`<p>${count(findings.length, "problem")} in ${count(files, "file")}.</p>
    ${findings.length > 0 && html`<ul class="rows">${findings.map(row)}</ul>`}<${Warnings} list=${warnings} />`
  await ask({ title: "The team's files", body })
}

async function exportSection() {
  const body = html`<p>This writes the team's memory into a marked section of <code>AGENTS.md</code>, for teammates who
    do not have this tool. The rest of that file stays as it is.</p>`
  if (await ask({ title: "Write to AGENTS.md?", body, confirm: "Write" })) await act("team/export", {})
}

const Start = () => html`<section class="card stack">
  <h2>This project has no team memory</h2>
  <p>Team memory is a folder, <code>.agent-memory/</code>, that you commit like code. Your teammates' agents get what is
    in it. Nothing of yours goes there unless you share it.</p>
  <p>If your organisation has a hub, run <code>${"agent-memory hub join <url> --space <space>"}</code> instead.</p>
  <div class="actions"><${Button} class="primary" onClick=${() => act("team/start", {})}>Make the folder<//></div>
</section>`

const Row = ({ of: { id, kind, text, item, addedBy, muted } }) => html`<li class="row">
  <div>
    <p dir="auto"><${ItemLink} item=${item}>${text}<//></p>
    <p class="meta"><${Badge} tone="team">${kind}<//>${muted && html`<${Badge} tone="warn">muted for you<//>`}<span>
      ${addedBy || "no author in git yet"}</span></p>
  </div>
  <${Button} onClick=${() => setMuted(id, !muted)}>${muted ? "Unmute" : "Mute for me"}<//>
</li>`

export function TeamPage({ params }) {
  const text = useSettled(params.q ?? "")
  const keyOf = (item) => `${item.path} ${item.text}`
  // This reads every file of the team's, which may be thousands.
  const state = useData("team", { text, page: params.page }, { keyOf, pollMs: 10_000 })
  const list = (found) => html`<div class="filters" role="search"><${SearchBox} label="Filter by words" /></div>
    ${
      found.total
        ? html`<ul class="card rows" aria-label="The team's memory">${found.items.map((item) =>
          html`<${Row} key=${keyOf(item)} of=${item} />`)}</ul>`
        : html`<${Empty}>
          ${text ? "Nothing matches." : "The team has no memory yet. Use Share on a block, a note or a journal entry."}
          <//>`
    }
    <${Pager} of=${found} />`
  const hub = state.data?.hub
  const who = hub ? "in this space gets, through the hub" : "with this repository gets, through git"
  return html`<${PageHead} title="Team" about="What everybody ${who}.">
      ${state.data?.hasTeam && !hub && html`<${Button} onClick=${check}>Check the files<//>
        <${Button} onClick=${exportSection}>Write to AGENTS.md…<//>`}
    <//>
    ${hub && html`<${HubCard} status=${hub} />`}
    <${Loaded} state=${state}>${(found) => (found.hasTeam ? list(found) : !hub && html`<${Start} />`)}<//>`
}
