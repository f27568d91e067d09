// Ask before typed text is thrown away.
import { ask } from "./dialog.js"
import { html, useLayoutEffect } from "./preact.js"

const unsaved = new Set()

export function useUnsaved(isUnsaved) {
  useLayoutEffect(() => {
    if (!isUnsaved) return
    const mark = {}
    unsaved.add(mark)
    return () => unsaved.delete(mark)
  }, [isUnsaved])
}

export const askToDiscard = () =>
  ask({
    title: "Discard your unsaved text?",
    body: html`<p>What you typed has not been saved.</p>`,
    confirm: "Discard",
    cancel: "Keep editing",
    isDanger: true,
  })

export const mayDiscard = async () => unsaved.size === 0 || askToDiscard()

// Calls `prepare` and reloads the page, unless the user wants to keep editing.
export async function reloadUnlessKept(prepare) {
  if (!(await mayDiscard())) return
  unsaved.clear() // or the browser would ask again
  prepare()
  location.reload()
}

addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault()
})
