// The form for a block. Without `block`, it makes a new one.
import { act } from "../lib/actions.js"
import { scopeChoices } from "../lib/items.js"
import { html, useState } from "../lib/preact.js"
import { Disclosure, Gauge } from "../parts/basics.js"
import { Editor } from "../parts/editor.js"
import { Input, Select, TextArea } from "../parts/fields.js"

export function BlockEditor({ block, scopes, defaultLimit, onClose }) {
  // Once a new block is saved, its name is fixed.
  const [name, setName] = useState(block && { scope: block.scope, label: block.label })
  const initial = block?.draft ?? {
    label: "",
    scope: "project",
    text: "",
    description: "",
    limit: defaultLimit,
    readOnly: false,
  }

  async function save(edited, opened) {
    const target = name ?? { scope: edited.scope, label: edited.label.trim() }
    await act("blocks/save", { ...target, opened, edited })
    setName(target)
  }

  const details = (bind) => html`<div class="filters">
    <${Input} label="What belongs in it" isWide ...${bind("description")} />
    <${Input} label="Limit for agents" type="number" min="1" required ...${bind("limit")} />
  </div>`
  return html`<${Editor} label=${block ? `Edit ${block.name}` : "New block"} initial=${initial} isNew=${!block}
    save=${save} onClose=${onClose}>
    ${(bind, { text, limit }) => html`${
      !name &&
      html`<div class="filters">
        <${Input} label="Label" hint="Letters, digits, - and _" isWide required hasFocus ...${bind("label")} />
        <${Select} label="For" choices=${scopeChoices(scopes)} ...${bind("scope")} />
      </div>`
    }
      <${TextArea} label="Text" class="code" minRows=${6} spellcheck=${false} hasFocus=${Boolean(block)}
        ...${bind("text")}
        hint=${text.includes("[hidden]") && "A line with [hidden] keeps its secret as long as you leave that line as it is."} />
      <${Gauge} used=${[...text].length} limit=${Number(limit) || 1} label="Characters typed" />
      ${block ? html`<${Disclosure} summary="Description and limit">${() => details(bind)}<//>` : details(bind)}`}
  <//>`
}
