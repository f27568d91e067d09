// One lesson of the inbox, with the form to accept or dismiss it, and the conversation that it came from.
import { useData } from "../lib/data.js"
import { scopeChoices } from "../lib/items.js"
import { singleClick, useKeys } from "../lib/input.js"
import { html, useRef, useState } from "../lib/preact.js"
import { Badge, Disclosure, Empty, Failure, ItemLink, Loaded, useTask } from "../parts/basics.js"
import { Lines, Select, TextArea } from "../parts/fields.js"
import { ACTION_CHOICES } from "../parts/rule.js"
import { Clamped, Markdown } from "../parts/text.js"
import { Turn } from "../parts/turn.js"

export function Conversation({ lesson }) {
  const state = useData("inbox/conversation", { id: lesson.id }, { isLive: false })
  function turns({ turns: [said, before] }) {
    if (!said) return html`<${Empty}>That session is no longer kept. It was ${lesson.source}.<//>`
    return html`${
      before?.reply.length > 0 &&
      html`<div class="card stack"><p class="meta"><strong>The agent had just said</strong></p><${Clamped} showsEnd>
        <${Markdown} tree=${before.reply} /><//></div>`
    }
      <ol><${Turn} turn=${said} quote=${lesson.quote} /></ol>
      <p><${ItemLink} item=${{ kind: "session", id: said.id }}>Open the whole session<//></p>`
  }
  return html`<section class="stack conversation" aria-label="Conversation"><${Loaded} state=${state}>${turns}<//>
    </section>`
}

// `edits` are the fields that the user has changed, and `onEdit` takes them. `settle` makes the request.
export function Lesson({ lesson, position, scopes, edits, onEdit, settle }) {
  const { id } = lesson
  const values = { text: lesson.text, scope: "project", commands: [], paths: [], action: "deny", ...edits }
  const [error, setError] = useState(null)
  const [run, isBusy] = useTask(setError)
  const form = useRef()

  const filled = (lines) => lines.map((line) => line.trim()).filter(Boolean)
  const [commands, paths] = [values.commands, values.paths].map(filled)
  const isRule = commands.length + paths.length > 0
  const rule = { commands, paths, action: isRule ? values.action : null }
  const accept = () => run(() => settle("inbox/accept", { ...values, ...rule, id }))
  const dismiss = () => run(() => settle("inbox/dismiss", { id }, ["inbox/reopen", { id }]))
  useKeys({ a: accept, d: dismiss, e: () => form.current.querySelector("textarea").focus() })

  function onKeyDown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) accept()
    if (event.key === "Escape" && !event.isComposing) form.current.focus()
  }

  // The fields are read-only while it is saved, because the next lesson then takes their place.
  const bind = (name) => ({
    value: values[name],
    readOnly: isBusy,
    onChange: (value) => onEdit({ ...edits, [name]: value }),
  })
  return html`<section ref=${form} class="card stack lesson" aria-label="Lesson" tabindex="-1" onKeyDown=${onKeyDown}>
    <p class="meta"><strong>${position}</strong>${lesson.count > 1 &&
      html`<${Badge} tone="accent">said ${lesson.count} times<//>`}</p>
    ${[lesson.quote, ...lesson.otherQuotes].map((quote) => html`<blockquote dir="auto">${quote}</blockquote>`)}
    ${lesson.laterQuote && html`<p class="notice">But later you said: “${lesson.laterQuote}”</p>`}
    <${TextArea} label="Remember it as" minRows=${3} ...${bind("text")} />
    <${Select} label="For" choices=${scopeChoices(scopes)} ...${bind("scope")} />
    <${Disclosure} summary="Make it a rule" isOpen=${isRule}>
      ${() => html`<${Lines} label="Commands" hint="One on each line, such as git push --force"
        ...${bind("commands")} />
        <${Lines} label="Paths" hint="Files that may not be changed, as globs" ...${bind("paths")} />
        <${Select} label="When it fires" choices=${ACTION_CHOICES} ...${bind("action")} />`}
    <//>
    <${Failure} error=${error} />
    <div class="actions">
      <button type="button" class="primary" aria-keyshortcuts="a" aria-busy=${isBusy} onClick=${singleClick(accept)}>
        ${isRule ? "Accept as a rule" : "Accept"}</button>
      <button type="button" aria-keyshortcuts="d" aria-busy=${isBusy} onClick=${singleClick(dismiss)}>Dismiss</button>
    </div>
  </section>`
}
