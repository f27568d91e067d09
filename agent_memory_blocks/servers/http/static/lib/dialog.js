// A modal question. The browser keeps the focus inside it, and gives it back afterwards.
import { singleClick } from "./input.js"
import { html, shared, useLayoutEffect, useRef } from "./preact.js"

const question = shared(null)

// Resolves to whether the user confirmed. Without `confirm`, it only shows something. `body` may be a function, which
// gets a function that closes the dialog with an answer of its own.
export function ask({ title, body, confirm, cancel = confirm ? "Cancel" : "Close", isDanger = false }) {
  question.value?.resolve(false)
  return new Promise((resolve) => question.set({ title, body, confirm, cancel, isDanger, resolve }))
}

export function Dialog() {
  const asked = question.use()
  const dialog = useRef()
  useLayoutEffect(() => {
    if (!asked) return
    if (!dialog.current.open) dialog.current.showModal()
    dialog.current.querySelector(".cancel").focus()
  }, [asked])

  function answer(value) {
    dialog.current.close()
    question.set(null)
    asked.resolve(value)
  }
  const answering = (value) => singleClick(() => answer(value))
  return html`<dialog ref=${dialog} aria-labelledby="question" onCancel=${() => answer(false)}>
    ${
      asked &&
      html`<h2 id="question">${asked.title}</h2>
      <div class="stack body" tabindex="0" role="group" aria-label="Details">
        ${typeof asked.body === "function" ? asked.body(answer) : asked.body}</div>
      <div class="actions">
        <button type="button" class="cancel" onClick=${answering(false)}>${asked.cancel}</button>
        ${asked.confirm && html`<button type="button" class=${asked.isDanger ? "danger solid" : "primary"}
          onClick=${answering(true)}>${asked.confirm}</button>`}
      </div>`
    }
  </dialog>`
}
