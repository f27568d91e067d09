// The Inbox page: go through the lessons that wait, one at a time.
import { act } from "../lib/actions.js"
import { setParams } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { useKeys } from "../lib/input.js"
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js"
import { useUnsaved } from "../lib/unsaved.js"
import { Button, Disclosure, Empty, Loaded, PageHead, useTask, Warnings } from "../parts/basics.js"
import { Conversation, Lesson } from "./lesson.js"

const SHORTCUTS = { a: "accept", d: "dismiss", e: "edit", j: "next", k: "previous", u: "undo" }

// `edits` and `undos` are by a lesson's id. They belong to the page, so that they outlast an empty list.
function Review({ lessons, id, scopes, edits, setEdits, undos }) {
  const index = Math.max(
    0,
    lessons.findIndex((lesson) => lesson.id === id),
  )
  const lesson = lessons[index]
  const review = useRef()
  const shownId = useRef(lesson.id)
  const choose = (other) => other && setParams({ id: other.id })
  useLayoutEffect(() => {
    if (!id) choose(lesson)
    // The focus follows to the next lesson, so that a screen reader says it, and Tab goes on from there.
    if (shownId.current !== lesson.id) review.current.querySelector(".lesson").focus()
    shownId.current = lesson.id
  })
  useKeys({ j: () => choose(lessons[index + 1]), k: () => choose(lessons[index - 1]) })

  function afterUndo() {
    undos.delete(lesson.id)
    choose(lesson)
  }

  function after(done) {
    if (done.undo) undos.set(lesson.id, done.undo)
    choose(lessons[index + 1] ?? lessons[index - 1])
  }
  const settle = (path, body, undo) => act(path, body, { undo, after, afterUndo })

  const row = (each) => html`<li key=${each.id}>
    <button type="button" class="choice" dir="auto" aria-current=${each === lesson} onClick=${() => choose(each)}>
      ${edits[each.id]?.text ?? each.text}</button>
  </li>`
  return html`<div ref=${review} class="review">
    <${Lesson} key="lesson ${lesson.id}" lesson=${lesson} position="${index + 1} of ${lessons.length}" scopes=${scopes}
      edits=${edits[lesson.id]} onEdit=${(values) => setEdits({ ...edits, [lesson.id]: values })} settle=${settle} />
    <${Conversation} key="conversation ${lesson.id}" lesson=${lesson} />
    <ol class="card waiting" aria-label="Waiting lessons">${lessons.map(row)}</ol>
  </div>`
}

function Dismissed() {
  const state = useData("inbox/dismissed", {}, { isLive: false })
  const row = ({ id, text }) => html`<li key=${id} class="row">
    <div dir="auto">${text}</div>
    <${Button} onClick=${() => act("inbox/reopen", { id })}>Put it back<//>
  </li>`
  return html`<${Loaded} state=${state}>
    ${(lessons) => (lessons.length ? html`<ul class="rows">${lessons.map(row)}</ul>` : html`<${Empty}>None.<//>`)}
  <//>`
}

export function InboxPage({ params, overview }) {
  const state = useData("inbox", {}, { keyOf: (lesson) => lesson.id, pollMs: 5000 })
  const [edits, setEdits] = useState({})
  const undos = useRef(new Map()).current
  const [run] = useTask()
  useUnsaved(state.lastData?.items.some(({ id }) => edits[id]))

  function undoLast() {
    const [id, undo] = [...undos].at(-1) ?? []
    if (!undo) throw new Error("There is nothing more to undo here. See the dismissed lessons below, or History.")
    undos.delete(id)
    return undo()
  }
  useKeys({ u: () => run(undoLast) })

  return html`<${PageHead} title="Inbox"
    about="Lessons from your corrections. None reaches an agent until you accept it.">
      <p class="meta keys">${Object.entries(SHORTCUTS).map(([key, what]) => html`<span><kbd>${key}</kbd> ${what}
        </span>`)}</p>
    <//>
    <${Loaded} state=${state} hasForms>
      ${({ items, warnings }) => html`${
        items.length
          ? html`<${Review} lessons=${items} id=${params.id} scopes=${overview.scopes} edits=${edits}
            setEdits=${setEdits} undos=${undos} />`
          : html`<${Empty}>No lessons are waiting. When you correct an agent, what you said shows up here.<//>`
      }
        <${Disclosure} class="card" summary="Dismissed lessons">${() => html`<${Dismissed} />`}<//>
        <${Warnings} list=${warnings} />`}
    <//>`
}
