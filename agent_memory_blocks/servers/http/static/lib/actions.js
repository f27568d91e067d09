// Change something on the server, and tell the user what was done and how to take it back.
import { address } from "./address.js"
import { request } from "./api.js"
import { refresh } from "./data.js"
import { ask } from "./dialog.js"
import { html, shared } from "./preact.js"

const LOSES_HIDDEN_TEXT = 428

// The outcome of the last action: its `text`, `warnings` and `changes`, `isError`, and an `undo` function if it has
// one.
export const outcome = shared(null)

// The user has answered no to a question on the way.
export class Cancelled extends Error {}

// Like a POST, but asks first if the change would remove a hidden value for good.
async function change(path, body, project) {
  try {
    return await request(path, { project }, body)
  } catch (error) {
    if (error.status !== LOSES_HIDDEN_TEXT) throw error
    const agreed = await ask({
      title: "Remove a hidden value?",
      body: html`<p>${error.message}</p>`,
      confirm: "Remove it for good",
      isDanger: true,
    })
    if (!agreed) throw new Cancelled()
    return request(path, { project, dropsHidden: true }, body)
  }
}

// Makes a change, and resolves to the server's answer once the page shows it. A refusal is thrown.
//
// `text`: what to say in place of the server's words, or a function that makes it from the answer.
// `after`: called with the answer before the page is loaded again, to go to another one.
// `undo`: the path and the body of the request that takes it back, if the history cannot. `afterUndo` is its `after`.
export async function act(path, body, options = {}) {
  const { text, after, afterUndo, project = address.value.params.project, visit = address.value.visit } = options
  const done = await change(path, body, project)
  const reverse = options.undo ?? (done.changes?.length === 1 && ["history/undo", done.changes[0]])
  const undo = reverse && (() => act(...reverse, { project, visit, after: afterUndo }))
  // If the user has gone on to another page meanwhile, that one is left alone.
  if (address.value.visit === visit) after?.({ ...done, undo })
  outcome.set({ ...done, text: (typeof text === "function" ? text(done) : text) ?? done.text, undo })
  await refresh()
  return done
}

export function showError(error) {
  if (!(error instanceof Cancelled)) outcome.set({ text: error.message, isError: true })
}
