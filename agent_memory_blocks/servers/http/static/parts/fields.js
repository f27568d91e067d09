// Labelled controls. Each takes a `value`, and calls `onChange` with the new one.
import { html, useId, useLayoutEffect, useRef } from "../lib/preact.js"

// Its child is a function that makes the control from the attributes that tie it to its label and hint.
function Field({ label, hint, isWide, children }) {
  const id = useId()
  return html`<div class="field ${isWide ? "wide" : ""}">
    <label for=${id}>${label}</label>
    ${children({ id, "aria-describedby": hint ? `${id}-hint` : null })}
    ${hint && html`<span class="meta" id="${id}-hint">${hint}</span>`}
  </div>`
}

function useFocusOnMount(isWanted) {
  const control = useRef()
  useLayoutEffect(() => {
    if (isWanted) control.current.focus()
  }, [])
  return control
}

export function Input({ label, hint, isWide, hasFocus, onChange, value = "", ...rest }) {
  const control = useFocusOnMount(hasFocus)
  return html`<${Field} label=${label} hint=${hint} isWide=${isWide}>
    ${(ties) => html`<input ref=${control} dir="auto" autocomplete="off" value=${value}
      onInput=${(event) => onChange(event.target.value)} ...${ties} ...${rest} />`}
  <//>`
}

export function TextArea({ label, hint, hasFocus, onChange, value, minRows = 4, ...rest }) {
  const control = useFocusOnMount(hasFocus)
  // This is for a browser that cannot size it to its content.
  const rows = Math.min(24, Math.max(minRows, value.split("\n").length + 1))
  return html`<${Field} label=${label} hint=${hint}>
    ${(ties) => html`<textarea ref=${control} dir="auto" rows=${rows} style=${{ "--min-rows": minRows }} value=${value}
      onInput=${(event) => onChange(event.target.value)} ...${ties} ...${rest}></textarea>`}
  <//>`
}

// A list of texts, one on each line.
export const Lines = ({ value, onChange, ...rest }) =>
  html`<${TextArea} class="code" minRows=${2} spellcheck=${false} value=${value.join("\n")}
    onChange=${(text) => onChange(text ? text.split("\n") : [])} ...${rest} />`

// `choices` has the text for each value, as an object or as a list of pairs.
export function Select({ label, hint, choices, value = "", onChange, ...rest }) {
  const options = (Array.isArray(choices) ? choices : Object.entries(choices)).map(
    ([each, text]) => html`<option key=${each} value=${each}>${text}</option>`,
  )
  return html`<${Field} label=${label} hint=${hint}>
    ${(ties) => html`<select value=${value} onChange=${(event) => onChange(event.target.value)} ...${ties} ...${rest}>
      ${options}</select>`}
  <//>`
}

export const Checkbox = ({ label, value, onChange }) =>
  html`<label class="checkbox"><input type="checkbox" checked=${Boolean(value)}
    onChange=${(event) => onChange(event.target.checked)} /> ${label}</label>`
