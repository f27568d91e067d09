// The page "What the agent sees": the standing context, and what would be recalled for a prompt.
import { useData } from "../lib/data.js"
import { html, useState } from "../lib/preact.js"
import { Badge, Empty, Failure, Gauge, Loaded, PageHead, Warnings } from "../parts/basics.js"
import { TextArea } from "../parts/fields.js"
import { useSettled } from "../parts/lists.js"
import { StoredText } from "../parts/text.js"
import { because } from "../parts/turn.js"

const Judged = ({ item }) => html`<li>
  <${Badge} tone=${item.leftOut ? "" : "ok"}>${item.leftOut ? "left out" : "added"}<//> ${item.title}
  <p class="meta">${item.kind} · fit ${item.fit}, threshold ${item.bar} · ${item.leftOut || because(item.reason)}</p>
</li>`

function Trial() {
  const [typed, setTyped] = useState("")
  const query = useSettled(typed)
  const { data, error } = useData(
    query.trim() && "tools/memoryRecall",
    {},
    { isLive: false, body: { query, explain: true } },
  )
  const answer = ({
    context,
    injected,
    missed,
    warnings,
  }) => html`${context ? html`<${StoredText} text=${context} />` : html`<${Empty}>Nothing would be added.<//>`}
    <ul class="rows">${[...injected, ...missed].map((item) => html`<${Judged} item=${item} />`)}</ul>
    <${Warnings} list=${warnings} />`
  return html`<section class="card stack">
    <h2>Added to a prompt</h2>
    <${TextArea} label="Try a prompt" minRows=${2} placeholder="Add a discount to the order total" value=${typed}
      onChange=${setTyped} />
    <div class="stack" aria-live="polite">${data && answer(data.result)}<${Failure} error=${error} /></div>
  </section>`
}

export function PromptPage() {
  const state = useData("seen")
  return html`<${PageHead} title="What the agent sees" about="The exact text that memory puts before the model." />
    <div class="grid">
      <${Trial} />
      <section class="card stack">
        <${Loaded} state=${state}>
          ${({
            context,
            standing,
          }) => html`<div class="row"><h2>In every conversation</h2><${Gauge} used=${standing.chars}
            limit=${standing.limit} label="Characters of standing context" /></div>
            <${StoredText} text=${context} />`}
        <//>
      </section>
    </div>`
}
