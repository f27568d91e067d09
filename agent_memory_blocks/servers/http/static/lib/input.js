// Keys and clicks.
import { useLayoutEffect } from "./preact.js"

// Shortcuts: `handlers` has a function for each key. They do nothing while the user types, or while a question is open.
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

// A click handler for which a double click counts once, also if its first click has put another button under the
// pointer.
export const singleClick = (handler) => (event) => event.detail < 2 && handler()
