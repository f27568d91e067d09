// The Blocks page: the text that is in every prompt, by scope.
import { act } from "../lib/actions.js"
import { href } from "../lib/address.js"
import { get } from "../lib/api.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { count } from "../lib/format.js"
import { SCOPES } from "../lib/items.js"
import { isRestoring } from "../lib/place.js"
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js"
import { onceCommitted } from "../lib/team.js"
import { Badge, Button, Empty, Gauge, Loaded, PageHead, Warnings } from "../parts/basics.js"
import { useEditing } from "../parts/editor.js"
import { share } from "../parts/share.js"
import { Clamped, StoredText } from "../parts/text.js"
import { BlockEditor } from "./block-editor.js"
import { Welcome } from "./welcome.js"

function setLocked({ scope, label, name, draft }, readOnly) {
  const text = readOnly ? `Locked ${name}. Agents can read it, but not change it.` : `Unlocked ${name}.`
  return act("blocks/save", { scope, label, opened: draft, edited: { ...draft, readOnly } }, { text })
}

async function deleteBlock({ scope, label, name, draft, isDefault }) {
  const prompts = scope === "team" ? `every teammate's prompts${onceCommitted()}` : "your agents' prompts"
  const body = html`<p>
    Its ${count([...draft.text].length, "character")} leave ${prompts}.
    ${isDefault ? " The block stays listed, empty. " : " "}You can undo this, also later from History.
  </p>`
  if (await ask({ title: `Delete ${name}?`, body, confirm: "Delete", isDanger: true }))
    await act("blocks/delete", { scope, label })
}

async function shareFact({ name, path }) {
  const { facts } = await get("blocks/facts", { name })
  const body = (choose) =>
    html`<ul class="rows">${facts.map((fact) => html`<li><${Button} class="choice" onClick=${() => choose(fact)}>${fact}
      <//></li>`)}</ul>`
  const fact = await ask({ title: "Which fact should the team get?", body, cancel: "Cancel" })
  if (fact) await share(fact, path)
}

function BlockCard({ block, hasTeam, isChosen, query, onEditing }) {
  const { isEditing, start, stop, opener } = useEditing()
  const card = useRef()
  const { name, draft, readOnly } = block
  useLayoutEffect(() => onEditing(isEditing ? block : null), [isEditing])
  useLayoutEffect(() => {
    if (isChosen && !isRestoring)
      (card.current.querySelector("mark") ?? card.current).scrollIntoView({ block: "center" })
  }, [])
  return html`<article ref=${card} class="card stack ${isChosen ? "chosen" : ""}" aria-label=${name}>
    <div class="row">
      <h3>${block.label} ${readOnly && html`<${Badge} tone="warn">locked<//>`} ${block.scope === "team" &&
        html`<${Badge} tone="team">team<//>`}</h3>
      ${!isEditing && html`<${Gauge} used=${block.chars} limit=${block.limit} label="Characters in ${name}" />`}
    </div>
    ${
      isEditing
        ? html`<${BlockEditor} block=${block} onClose=${stop} />`
        : html`${block.description && html`<p class="meta">${block.description}</p>`}
          <${Warnings} list=${block.warnings} />
          ${draft.text && html`<${Clamped} isOpen=${isChosen}><${StoredText} text=${draft.text} query=${query}
            lapsedLines=${block.lapsedLines} /><//>`}
          <div class="actions">
            <${Button} buttonRef=${opener} onClick=${start}>Edit<//>
            <${Button} onClick=${() => setLocked(block, !readOnly)}>${readOnly ? "Unlock" : "Lock"}<//>
            <a class="button" href=${href("history", { name })}>History</a>
            ${hasTeam && block.scope !== "team" && block.chars > 0 &&
              html`<${Button} onClick=${() => shareFact(block)}>Share…<//>`}
            ${block.hasFile && html`<${Button} class="danger" onClick=${() => deleteBlock(block)}>Delete…<//>`}
          </div>`
    }
  </article>`
}

export function BlocksPage({ params, overview }) {
  const state = useData("blocks")
  const creating = useEditing()
  // The blocks that are being edited, by name. Each stays on the page even if its file is deleted meanwhile.
  const [edited, setEdited] = useState({})
  // A block that turns up later goes to the end of its section, so that the others keep their places.
  const order = useRef(new Set()).current
  for (const block of state.data?.blocks ?? []) order.add(block.name)

  function section(scope, found) {
    const byName = new Map(
      [...Object.values(edited).filter(Boolean), ...found.blocks].map((block) => [block.name, block]),
    )
    const blocks = [...order].map((name) => byName.get(name)).filter((block) => block?.scope === scope)
    const card = (block) =>
      html`<${BlockCard} key=${block.name} block=${block} hasTeam=${overview.scopes.includes("team")}
        isChosen=${block.name === params.name} query=${params.q}
        onEditing=${(snapshot) => setEdited((others) => ({ ...others, [block.name]: snapshot }))} />`
    return (
      blocks.length > 0 &&
      html`<section key=${scope} class="stack"><h2>${SCOPES[scope]}</h2><div class="grid">${blocks.map(card)}</div>
        </section>`
    )
  }

  return html`<${PageHead} title="Blocks" about="What your agents have in every prompt.">
      <${Button} class="primary" buttonRef=${creating.opener} onClick=${creating.start}>New block<//>
    <//>
    ${overview.isEmpty && html`<${Welcome} />`}
    <${Loaded} state=${state} hasForms>
      ${(found) => html`<${Warnings} list=${found.problems} />
        ${
          creating.isEditing &&
          html`<section class="card stack"><h2>New block</h2><${BlockEditor} scopes=${overview.scopes}
            defaultLimit=${found.defaultLimit} onClose=${creating.stop} /></section>`
        }
        ${Object.keys(SCOPES).map((scope) => section(scope, found))}
        ${found.blocks.length === 0 && html`<${Empty}>Blocks are switched off in the settings.<//>`}`}
    <//>`
}
