// A session's handoff: what the next agent is told if you say "continue".
import { useData } from "../lib/data.js"
import { html } from "../lib/preact.js"
import { Disclosure, Loaded } from "../parts/basics.js"
import { Clamped, StoredText } from "../parts/text.js"

const PARTS = {
  goal: "Task",
  nextStep: "Next step",
  openTasks: "Open tasks",
  openFailures: "Still failing",
  notes: "Working notes",
  files: "Edited",
  uncommitted: "Uncommitted now",
}

export function Handoff({ session }) {
  // It runs git, so it is loaded again only when the session has gone on, which `updated` tells.
  const state = useData(
    "tools/sessionHandoff",
    { updated: session.updated },
    { isLive: false, body: { session: session.id } },
  )
  function part(result, [field, title]) {
    const values = [result[field] ?? []].flat().filter(Boolean)
    return values.length > 0 && html`<dt>${title}</dt>${values.map((value) => html`<dd dir="auto">${value}</dd>`)}`
  }
  return html`<${Loaded} state=${state}>
    ${({ result, text }) => html`<${Clamped}><dl>${Object.entries(PARTS).map((each) => part(result, each))}</dl><//>
      <${Disclosure} summary="As the next agent gets it">${() => html`<${StoredText} text=${text} />`}<//>`}
  <//>`
}
