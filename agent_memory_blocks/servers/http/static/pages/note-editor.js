// The form for a note or a rule. Without `note`, it makes a new one.
import { act } from "../lib/actions.js"
import { useData } from "../lib/data.js"
import { scopeChoices } from "../lib/items.js"
import { html, useState } from "../lib/preact.js"
import { Disclosure } from "../parts/basics.js"
import { Editor } from "../parts/editor.js"
import { Checkbox, Input, Lines, Select, TextArea } from "../parts/fields.js"
import { ACTION_CHOICES } from "../parts/rule.js"

const TYPES = {
  "": "Not said",
  user: "About the user",
  feedback: "Feedback",
  project: "About the project",
  reference: "Reference",
}
const SEVERITIES = { normal: "Normal", critical: "Critical: recalled more readily", low: "Low: recalled less readily" }

const blank = (isRule) => ({
  scope: "project",
  name: "",
  description: "",
  text: "",
  type: isRule ? "feedback" : "project",
  topics: [],
  severity: "normal",
  until: "",
  action: isRule ? "deny" : "note",
  commands: [],
  commandPatterns: [],
  paths: [],
  tools: [],
})

const TriggerFields = ({
  bind,
}) => html`<${Select} label="When it fires" choices=${ACTION_CHOICES} ...${bind("action")} />
  <div class="grid">
    <${Lines} label="Commands" hint="One on each line, such as git push --force. Any spelling of it matches."
      ...${bind("commands")} />
    <${Lines} label="Paths" hint="Files that may not be changed, as globs such as migrations/**" ...${bind("paths")} />
    <${Lines} label="Command patterns" hint="Regular expressions, if commands cannot say it"
      ...${bind("commandPatterns")} />
    <${Lines} label="Tools" hint="Names of tools, such as WebFetch" ...${bind("tools")} />
  </div>`

function Topics({ value, onChange }) {
  const known = useData("notes/topics", {}, { isLive: false }).data ?? []
  const [own] = useState(value)
  const box = (topic) =>
    html`<${Checkbox} key=${topic} label=${topic} value=${value.includes(topic)}
      onChange=${(isOn) => onChange(isOn ? [...value, topic] : value.filter((each) => each !== topic))} />`
  return html`<fieldset><legend>Topics: a prompt about one of these recalls it</legend><div class="actions">
    ${[...new Set([...known, ...own])].map(box)}</div></fieldset>`
}

const MoreFields = ({ bind }) => html`<div class="filters">
    <${Select} label="Type" choices=${TYPES} ...${bind("type")} />
    <${Select} label="Severity" choices=${SEVERITIES} ...${bind("severity")} />
    <${Input} label="Holds until" placeholder="YYYY-MM-DD" ...${bind("until")} />
  </div>
  <${Topics} ...${bind("topics")} />`

export function NoteEditor({ note, isRule, scopes, onClose }) {
  // Once a new note is saved, its file is fixed.
  const [item, setItem] = useState(note)

  async function save(edited, opened) {
    const done = await act("notes/save", { folder: item?.folder ?? edited.scope, id: item?.id ?? "", opened, edited })
    setItem(done.item)
    return done
  }

  return html`<${Editor} label=${note ? `Edit ${note.name}` : "New note or rule"}
    initial=${note?.draft ?? blank(isRule)} isNew=${!note} save=${save} onClose=${onClose}>
    ${(bind) => html`<div class="filters">
        <${Input} label="Name" isWide required hasFocus=${!note} ...${bind("name")} />
        ${!item && html`<${Select} label="For" choices=${scopeChoices(scopes)} ...${bind("scope")} />`}
      </div>
      <${TextArea} label="Text"
        hint=${isRule && "The agent reads this when the rule fires. Say why, and what to do instead."}
        hasFocus=${Boolean(note)} ...${bind("text")} />
      <${Input} label="When it applies" ...${bind("description")} />
      <${Disclosure} summary="Triggers, which make it a rule" isOpen=${isRule}>${() =>
        html`<${TriggerFields} bind=${bind} />`}<//>
      <${Disclosure} summary="Type, severity, end and topics">${() => html`<${MoreFields} bind=${bind} />`}<//>`}
  <//>`
}
