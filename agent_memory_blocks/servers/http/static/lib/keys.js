// Shortcuts of a single key. They do nothing while the user types, or while a question is open.
import { useLayoutEffect } from "./preact.js"

// `handlers` has a function for each key, by its name.
export function useKeys(handlers) {
  useLayoutEffect(() => {
    function onKey(event) {
      const isTyping = event.target.closest("input, textarea, select, dialog")
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || !handlers[event.key]) return
      event.preventDefault()
      handlers[event.key]()
    }
    document.addEventListener("keydown", onKey)
    return () => document.removeEventListener("keydown", onKey)
  })
}
