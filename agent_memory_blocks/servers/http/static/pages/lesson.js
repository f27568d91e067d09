// One lesson of the inbox, with the form to accept or dismiss it, and the conversation that it came from.
import { act } from "../lib/actions.js"
import { useData } from "../lib/data.js"
import { scopeChoices } from "../lib/items.js"
import { useKeys } from "../lib/keys.js"
import { html, useRef, useState } from "../lib/preact.js"
import { askToDiscard, useUnsaved } from "../lib/unsaved.js"
import { Badge, Disclosure, Empty, Failure, ItemLink, Loaded, useTask } from "../parts/basics.js"
import { Lines, Select, TextArea } from "../parts/fields.js"
import { ACTION_CHOICES } from "../parts/rule.js"
import { Clamped, Markdown } from "../parts/text.js"
import { Turn } from "../parts/turn.js"

export function Conversation({ lesson }) {
  const state = useData("inbox/conversation", { id: lesson.id }, { isLive: false })
  function turns({ turns: [said, before] }) {
    if (!said) return html`<${Empty}>That session is no longer kept. It was ${lesson.source}.<//>`
    return html`${before?.reply.length > 0 &&
      html`<div class="card stack"><p class="meta"><strong>The agent had just said</strong></p><${Clamped} showsEnd><${Markdown} tree=${before.reply} /><//></div>`}
      <ol><${Turn} turn=${said} quote=${lesson.quote} /></ol>
      <p><${ItemLink} item=${{ kind: "session", id: said.id }}>Open the whole session<//></p>`
  }
  return html`<section class="stack conversation" aria-label="Conversation"><${Loaded} state=${state}>${turns}<//></section>`
}

// `onSettled` is called once it is accepted or dismissed, and `onReopened` if that is undone.
export function Lesson({ lesson, position, scopes, onSettled, onReopened }) {
  const { id } = lesson
  const initial = { text: lesson.text, scope: "project", commands: [], paths: [], action: "deny" }
  const [values, setValues] = useState(initial)
  const [error, setError] = useState(null)
  const [run, isBusy] = useTask(setError)
  const form = useRef()
  const isRule = [...values.commands, ...values.paths].some((line) => line.trim())
  const isUnsaved = values.text !== initial.text || isRule
  useUnsaved(isUnsaved)

  const filled = (lines) => lines.map((line) => line.trim()).filter(Boolean)
  const accept = () =>
    run(() => act("inbox/accept", { ...values, id, commands: filled(values.commands), paths: filled(values.paths), action: isRule ? values.action : null }, { after: onSettled, afterUndo: onReopened }))
  const dismiss = () =>
    run(async () => {
      const undo = () => act("inbox/reopen", { id }, { after: onReopened })
      if (!isUnsaved || (await askToDiscard())) await act("inbox/dismiss", { id }, { after: onSettled, undo })
    })
  useKeys({ a: accept, d: dismiss, e: () => form.current.querySelector("textarea").focus() })

  function onKeyDown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) accept()
    if (event.key === "Escape" && !event.isComposing) form.current.focus()
  }

  // The fields are read-only while it is saved, because the next lesson then takes their place.
  const bind = (name) => ({ value: values[name], readOnly: isBusy, onChange: (value) => setValues((old) => ({ ...old, [name]: value })) })
  return html`<section ref=${form} class="card stack lesson" aria-label="Lesson" tabindex="-1" onKeyDown=${onKeyDown}>
    <p class="meta"><strong>${position}</strong>${lesson.count > 1 && html`<${Badge} tone="accent">said ${lesson.count} times<//>`}</p>
    ${[lesson.quote, ...lesson.otherQuotes].map((quote) => html`<blockquote dir="auto">${quote}</blockquote>`)}
    ${lesson.laterQuote && html`<p class="notice">But later you said: “${lesson.laterQuote}”</p>`}
    <${TextArea} label="Remember it as" minRows=${3} ...${bind("text")} />
    <${Select} label="For" choices=${scopeChoices(scopes)} ...${bind("scope")} />
    <${Disclosure} summary="Make it a rule">
      ${() => html`<${Lines} label="Commands" hint="One on each line, such as git push --force" ...${bind("commands")} />
        <${Lines} label="Paths" hint="Files that may not be changed, as globs" ...${bind("paths")} />
        <${Select} label="When it fires" choices=${ACTION_CHOICES} ...${bind("action")} />`}
    <//>
    <${Failure} error=${error} />
    <div class="actions">
      <button type="button" class="primary" aria-keyshortcuts="a" aria-busy=${isBusy} onClick=${(event) => event.detail < 2 && accept()}>${isRule ? "Accept as a rule" : "Accept"}</button>
      <button type="button" aria-keyshortcuts="d" aria-busy=${isBusy} onClick=${(event) => event.detail < 2 && dismiss()}>Dismiss</button>
    </div>
  </section>`
}
