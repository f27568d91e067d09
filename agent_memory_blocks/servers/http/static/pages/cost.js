// What memory costs in each prompt.
import { href } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { count, number } from "../lib/format.js"
import { html } from "../lib/preact.js"
import { ItemLink, Loaded } from "../parts/basics.js"

function Table({ cost: { standing, guidance, blocks, tools, recall, cut } }) {
  const total = standing.tokens + tools.tokens
  const row = (name, { chars, tokens }) => html`<tr>
    <th scope="row">${name}</th>
    <td class="share"><meter value=${tokens} max=${total} aria-label="Share of the total"></meter></td>
    <td>${number(chars)}</td><td>${number(tokens)}</td>
  </tr>`
  return html`<p>Memory adds about <strong>${count(total, "token")}</strong> to every request. That part stays the same
    through a conversation, so providers can cache it.
      ${recall.tokens > 0 &&
        ` Recall adds up to ${number(recall.tokens)} more to a prompt, and only when something applies.`}</p>
    ${cut.length > 0 && html`<p class="notice">The blocks do not all fit, so agents get only part of ${cut.join(", ")}.
      Shorten a block, or raise <code>context.maxChars</code>.</p>`}
    <table class="cost">
      <thead><tr><th scope="col">Part</th><th scope="col" class="share">Share</th><th scope="col">Characters</th>
        <th scope="col">Tokens</th></tr></thead>
      <tbody>
        ${row(`Definitions of ${count(tools.count, "tool")}`, tools)}
        ${blocks.map((block) => row(html`<${ItemLink} item=${{ kind: "block", id: block.name }} />`, block))}
        ${row(html`<a href=${href("seen")}>Guidance and headings</a>`, guidance)}
      </tbody>
    </table>
    <p class="meta">Tokens are estimated at four bytes each.</p>`
}

export function Cost() {
  const state = useData("seen", {}, { isLive: false })
  return html`<section class="card stack"><h2>Cost in each prompt</h2><${Loaded} state=${state}>${(cost) =>
    html`<${Table} cost=${cost} />`}<//></section>`
}
