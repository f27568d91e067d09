// Preact, with `html` templates in place of JSX. A value in a template only ever becomes text, never markup.
import { useLayoutEffect, useReducer } from "../vendor/hooks.js"
import htm from "../vendor/htm.js"
import { h } from "../vendor/preact.js"

export { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "../vendor/hooks.js"
export { h, render } from "../vendor/preact.js"
export const html = htm.bind(h)

// A value that lives outside any component. A component that calls `use` is rendered again when it is set.
export function shared(initial) {
  const listeners = new Set()
  const state = {
    value: initial,
    set(value) {
      if (value === state.value) return
      state.value = value
      for (const listener of listeners) listener()
    },
    use() {
      const [, update] = useReducer((count) => count + 1, 0)
      useLayoutEffect(() => {
        listeners.add(update)
        return () => listeners.delete(update)
      }, [])
      return state.value
    },
  }
  return state
}
