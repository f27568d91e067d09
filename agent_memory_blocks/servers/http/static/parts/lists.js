// The filters and the pager of a list. Both keep their state in the address.
import { address, hrefWith, setParams } from "../lib/address.js"
import { number } from "../lib/format.js"
import { html, useEffect, useState } from "../lib/preact.js"
import { Input } from "./fields.js"

const PAUSE_MS = 150

// The `value` and `onChange` of a control that stands for a parameter of the address.
export const filter = (name) => ({
  value: address.value.params[name],
  onChange: (value) => setParams({ [name]: value, page: null }),
})

// A value as it was when it last stayed the same for a moment, such as a text when typing paused.
export function useSettled(value, pauseMs = PAUSE_MS, initial = value) {
  const [settled, setSettled] = useState(initial)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}

export const SearchBox = ({ name = "q", ...rest }) =>
  html`<${Input} type="search" isWide ...${filter(name)} ...${rest} />`

export function Pager({ of: { page, pages, size, total }, label = "Pages" }) {
  if (pages < 2) return null
  const link = (text, target) =>
    target === page || target < 1 || target > pages
      ? html`<span class="button" aria-disabled="true">${text}</span>`
      : html`<a class="button" href=${hrefWith({ page: target, turn: null })}>${text}</a>`
  return html`<nav class="pager" aria-label=${label}>
    ${link("First", 1)} ${link("Previous", page - 1)}
    <span class="meta">${number((page - 1) * size + 1)}–${number(Math.min(total, page * size))} of ${number(total)}
      </span>
    ${link("Next", page + 1)} ${link("Last", pages)}
  </nav>`
}
