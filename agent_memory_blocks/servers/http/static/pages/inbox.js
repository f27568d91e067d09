// The Inbox page: go through the lessons that wait, one at a time.
import { outcome } from "../lib/actions.js"
import { setParams } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { useKeys } from "../lib/keys.js"
import { html, useLayoutEffect, useRef } from "../lib/preact.js"
import { mayDiscard } from "../lib/unsaved.js"
import { Empty, Loaded, PageHead, useTask, Warnings } from "../parts/basics.js"
import { Conversation, Lesson } from "./lesson.js"

const SHORTCUTS = { a: "accept", d: "dismiss", e: "edit", j: "next", k: "previous", u: "undo" }

function Review({ lessons, id, scopes }) {
  const index = Math.max(0, lessons.findIndex((lesson) => lesson.id === id))
  const lesson = lessons[index]
  const review = useRef()
  const shownId = useRef(lesson.id)
  // The focus follows to the next lesson, so that a screen reader says it, and Tab goes on from there.
  useLayoutEffect(() => {
    if (shownId.current !== lesson.id) review.current.querySelector(".lesson").focus()
    shownId.current = lesson.id
  })

  async function choose(other) {
    if (other && other !== lesson && (await mayDiscard())) setParams({ id: other.id })
  }
  useKeys({ j: () => choose(lessons[index + 1]), k: () => choose(lessons[index - 1]) })

  const row = (each) => html`<li key=${each.id}>
    <button type="button" class="choice" dir="auto" aria-current=${each === lesson} onClick=${() => choose(each)}>${each.text}</button>
  </li>`
  return html`<div ref=${review} class="review">
    <${Lesson} key="lesson ${lesson.id}" lesson=${lesson} position="${index + 1} of ${lessons.length}" scopes=${scopes}
      onSettled=${() => setParams({ id: (lessons[index + 1] ?? lessons[index - 1])?.id })} onReopened=${() => setParams({ id: lesson.id })} />
    <${Conversation} key="conversation ${lesson.id}" lesson=${lesson} />
    <ol class="card waiting" aria-label="Waiting lessons">${lessons.map(row)}</ol>
  </div>`
}

export function InboxPage({ params, overview }) {
  const state = useData("inbox", {}, { keyOf: (lesson) => lesson.id, pollMs: 5000 })
  const [run] = useTask()
  useKeys({ u: () => run(async () => outcome.value?.undo && (await mayDiscard()) && outcome.value.undo()) })
  return html`<${PageHead} title="Inbox" about="Lessons from your corrections. None reaches an agent until you accept it.">
      <p class="meta keys">${Object.entries(SHORTCUTS).map(([key, what]) => html`<span><kbd>${key}</kbd> ${what}</span>`)}</p>
    <//>
    <${Loaded} state=${state}>
      ${({ items, warnings }) => html`${items.length
          ? html`<${Review} lessons=${items} id=${params.id} scopes=${overview.scopes} />`
          : html`<${Empty}>No lessons are waiting. When you correct an agent, what you said shows up here.<//>`}
        <${Warnings} list=${warnings} />`}
    <//>`
}
