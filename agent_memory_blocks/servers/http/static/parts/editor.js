// A form that never loses what was typed: not to an error, a conflict, a slow save or a stray Cancel.
import { Cancelled } from "../lib/actions.js"
import { connection } from "../lib/api.js"
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js"
import { askToDiscard, useUnsaved } from "../lib/unsaved.js"
import { Button, Failure, useTask } from "./basics.js"
import { Diff } from "./text.js"

const CONFLICT = 409
const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second)

// What the other side did, in the form of a unified diff.
function theirChange(opened, current) {
  const linesOf = ({ text, ...fields }) => [
    ...Object.entries(fields).map(([name, value]) => `${name}: ${value}`),
    ...text.split("\n"),
  ]
  const only = (lines, others, sign) =>
    lines.filter((line) => line && !others.includes(line)).map((line) => sign + line)
  const [before, after] = [opened, current].map(linesOf)
  return ["---", "+++", "@@", ...only(before, after, "-"), ...only(after, before, "+")].join("\n")
}

function Conflict({ conflict, opened, onKeepBoth, onKeepMine }) {
  if (!conflict.current) {
    return html`<div class="notice stack" role="alert">
      <p>${conflict.message} Your text is still here.</p>
      <div class="actions"><${Button} onClick=${onKeepMine}>Create it again<//></div>
    </div>`
  }
  return html`<div class="notice stack" role="alert">
    <p>${conflict.message} Some of this other change clashes with yours, so nothing was saved yet:</p>
    <${Diff} text=${theirChange(opened, conflict.current)} />
    <div class="actions">
      ${!isSame(conflict.both, conflict.mine) && html`<${Button} onClick=${onKeepBoth}>Put both in the editor<//>`}
      <${Button} onClick=${onKeepMine}>Keep mine where they clash<//>
    </div>
  </div>`
}

// Its child is a function of `bind` and the values. `bind(name)` gives the `value` and `onChange` of a field.
//
// `save(edited, opened)` stores the values. `opened` are those that the user started from, or null if `isNew`.
// `onClose(done)` gets what `save` returned, or nothing after Cancel. If the user typed on during the save, the form
// stays open instead, and the next save builds on that one. A form that `savesOnce` takes no typing meanwhile.
export function Editor({
  initial,
  isNew = false,
  label,
  save,
  saveLabel = "Save",
  savesOnce = false,
  onClose,
  children,
}) {
  const [values, setValues] = useState(initial)
  const [opened, setOpened] = useState(isNew ? null : initial)
  const [problem, setProblem] = useState(null)
  const [run, isSaving] = useTask((error) => setProblem(error instanceof Cancelled ? null : error))
  const latest = useRef(values)
  const sent = useRef()
  const form = useRef()
  const isUnsaved = !isSame(values, opened ?? initial)
  useUnsaved(isUnsaved)
  const connectionState = connection.use()
  useLayoutEffect(() => {
    if (problem?.isConnection && problem.state !== connectionState) setProblem(null)
  }, [connectionState])

  function update(next) {
    latest.current = next
    setValues(next)
  }

  const submit = (base) =>
    run(async () => {
      const edited = (sent.current = latest.current)
      setProblem(null)
      const done = await save(edited, base)
      if (latest.current !== edited) setOpened(edited)
      else if (form.current?.isConnected) onClose(done)
    })

  // The two sides were merged from what was sent. If the user has typed on since, that has to be done again.
  function resolve(choice) {
    if (problem.current && latest.current !== sent.current) return submit(opened)
    if (problem.current) {
      setOpened(problem.current)
      update(problem[choice])
    }
    if (choice === "mine") return submit(problem.current)
    setProblem(null)
  }

  async function cancel() {
    if (!isUnsaved || (await askToDiscard())) onClose()
  }

  function onSubmit(event) {
    event.preventDefault()
    submit(opened)
  }

  function onKeyDown(event) {
    if (event.isComposing) return
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit()
    else if (event.key === "Escape") cancel()
    else return
    event.preventDefault()
  }

  const bind = (name) => ({
    value: values[name],
    readOnly: savesOnce && isSaving,
    onChange: (value) => update({ ...latest.current, [name]: value }),
  })
  const conflict = problem?.status === CONFLICT && problem
  return html`<form ref=${form} class="stack" aria-label=${label} onSubmit=${onSubmit} onKeyDown=${onKeyDown}>
    ${children(bind, values)}
    ${
      conflict
        ? html`<${Conflict} conflict=${conflict} opened=${opened} onKeepBoth=${() => resolve("both")}
          onKeepMine=${() => resolve("mine")} />`
        : html`<${Failure} error=${problem} />`
    }
    <div class="actions">
      <button class="primary" aria-busy=${isSaving}>${saveLabel}</button>
      <${Button} onClick=${cancel}>Cancel<//>
      <span class="meta keys">${isSaving ? "Saving…" : html`<kbd>Ctrl</kbd>+<kbd>Enter</kbd> saves`}</span>
    </div>
  </form>`
}

// Whether an editor is open. When it closes, the focus goes back to the button whose ref is `opener`.
export function useEditing() {
  const [isEditing, setEditing] = useState(false)
  const opener = useRef()
  const hasClosed = useRef(false)
  useLayoutEffect(() => {
    if (hasClosed.current && !isEditing) opener.current?.focus()
  }, [isEditing])
  function stop() {
    hasClosed.current = true
    setEditing(false)
  }
  return { isEditing, opener, start: () => setEditing(true), stop }
}
