// One commit: its message, and the conversation that made it.
import { useData } from "../lib/data.js"
import { html } from "../lib/preact.js"
import { Empty, ItemLink, Loaded, PageHead, Time } from "../parts/basics.js"
import { StoredText } from "../parts/text.js"

const Origin = ({ commit: { session, turns } }) => html`<li>
  <${ItemLink} item=${{ kind: "session", id: turns.at(-1).id }}>
    ${turns.find((turn) => turn.prompt)?.prompt.slice(0, 200) ?? session.goal}<//>
  <p class="meta">${session.host} <${Time} value=${turns.at(-1).time} /></p>
</li>`

export function CommitPage({ params }) {
  const state = useData("commit", { id: params.id }, { isLive: false })
  const origins = useData(state.data && "tools/commitContext", {}, { isLive: false, body: { commit: params.id } })
  return html`<${PageHead} title=${state.data?.subject ?? "Commit"} about="Commit ${params.id}" />
    <${Loaded} state=${state}>
      ${({ body, files }) => html`<article class="card stack" aria-label="Message">
          ${body ? html`<${StoredText} text=${body} query=${params.q} />` : html`<${Empty}>Its message has only a
            subject.<//>`}
          ${files.length > 0 && html`<p class="meta">${files.map((file) => html`<code>${file}</code>`)}</p>`}
          <p class="meta"><span>This is the part that memory keeps. <code>git show ${params.id}
            </code> has all of it.</span></p>
        </article>
        <section class="card stack">
          <h2>The conversation behind it</h2>
          <${Loaded} state=${origins} waiting="Looking through the sessions…">
            ${({ result: { commits } }) =>
              commits.length
                ? html`<ul class="rows">${commits.map((commit) => html`<${Origin} commit=${commit} />`)}</ul>`
                : html`<${Empty}>No captured session made this commit.<//>`}
          <//>
        </section>`}
    <//>`
}
