// The list of sessions, the newest first, or by how well they match what is typed.
import { useData } from "../lib/data.js"
import { count } from "../lib/format.js"
import { itemHref } from "../lib/items.js"
import { html } from "../lib/preact.js"
import { Badge, Empty, Loaded, PageHead, Time } from "../parts/basics.js"
import { Pager, SearchBox, useSettled } from "../parts/lists.js"
import { Highlighted } from "../parts/text.js"

export const SessionMarks = ({
  session,
}) => html`<${Badge} tone="accent">${session.host}<//><${Time} value=${session.updated} />
  <span>${count(session.turnCount, "turn")}</span>${session.branch && html`<span>on ${session.branch}</span>`}`

const Row = ({ session, query }) => html`<li>
  <h2><a href=${itemHref({ kind: "session", id: session.turn ?? session.id }, { q: query })} dir="auto">
    <${Highlighted} text=${session.title} query=${query} /></a></h2>
  ${session.snippet && html`<p dir="auto"><${Highlighted} text=${session.snippet} query=${query} /></p>`}
  <p class="meta"><${SessionMarks} session=${session} /></p>
</li>`

export function SessionsPage({ params }) {
  const text = useSettled(params.q ?? "")
  const state = useData("sessions", { text, page: params.page }, { keyOf: (session) => session.id })
  return html`<${PageHead} title="Sessions" about="What you and your agents said and did in this project." />
    <div class="filters" role="search"><${SearchBox} label="Find a session" placeholder="What was it about?" /></div>
    <${Loaded} state=${state}>
      ${(found) => html`${
        found.total
          ? html`<p class="meta" role="status">${count(found.total, "session")}</p>
              <ul class="card rows results" aria-label="Sessions">${found.items.map((session) =>
                html`<${Row} key=${session.id} session=${session} query=${text} />`)}</ul>`
          : html`<${Empty}>${text ? "No session matches." : html`${found.warnings[0]} <code>agent-memory
            init</code> brings in your past conversations.`}<//>`
      }
        <${Pager} of=${found} />`}
    <//>`
}
