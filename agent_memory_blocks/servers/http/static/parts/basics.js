// The small parts that every page is made of.
import { showError } from "../lib/actions.js"
import { address } from "../lib/address.js"
import { number, timeText } from "../lib/format.js"
import { singleClick } from "../lib/input.js"
import { itemHref } from "../lib/items.js"
import { html, useLayoutEffect, useRef, useState } from "../lib/preact.js"

// Returns `run`, which does some work unless the last is still under way, and whether it is.
export function useTask(onError = showError) {
  const [isBusy, setBusy] = useState(false)
  const isRunning = useRef(false)
  async function run(work) {
    if (isRunning.current) return
    isRunning.current = true
    setBusy(true)
    try {
      await work()
    } catch (error) {
      onError(error)
    } finally {
      isRunning.current = false
      setBusy(false)
    }
  }
  return [run, isBusy]
}

// It waits for its `onClick`, and reports what that throws.
export function Button({ onClick, children, buttonRef, ...rest }) {
  const [run, isBusy] = useTask()
  return html`<button type="button" ref=${buttonRef} aria-busy=${isBusy} onClick=${singleClick(() => run(onClick))}
    ...${rest}>${children}</button>`
}

// A page's heading and its main buttons. On arrival from another page it takes the focus, for screen readers and Tab.
export function PageHead({ title, about, children }) {
  const heading = useRef()
  useLayoutEffect(() => {
    document.title = `${title} · Agent memory`
  }, [title])
  useLayoutEffect(() => {
    if (address.value.visit > 0 && !document.activeElement?.closest("main"))
      heading.current.focus({ preventScroll: true })
  }, [])
  return html`<div class="page-head">
    <div><h1 ref=${heading} tabindex="-1" dir="auto">${title}</h1>${about && html`<p class="meta">${about}</p>`}</div>
    <div class="actions">${children}</div>
  </div>`
}

export const Badge = ({ tone = "", children }) => html`<span class="badge ${tone}">${children}</span>`
export const Time = ({ value }) => html`<time datetime=${value}>${timeText(value)}</time>`
export const Empty = ({ children }) => html`<p class="empty">${children}</p>`
export const ItemLink = ({ item, children }) =>
  item ? html`<a href=${itemHref(item)}>${children ?? item.id}</a>` : children

// One of the product's own messages, which have commands in backticks.
export const Message = ({ text }) =>
  text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))
export const Warnings = ({ list = [] }) =>
  list.map((text) => html`<p class="notice" key=${text}><${Message} text=${text} /></p>`)
export const Failure = ({ error }) =>
  error && html`<p class="notice fail" role="alert"><${Message} text=${error.message} /></p>`

export function Gauge({ used, limit, label }) {
  return html`<span class="gauge">
    <meter value=${used} max=${limit} high=${limit * 0.9} optimum="0" aria-label=${label}></meter>
    <span class=${used > limit ? "fail" : ""}>${number(used)} / ${number(limit)}</span>
  </span>`
}

// Shows what `useData` has returned. Its child is a function of the data. Content that `hasForms` stays through an
// error.
export function Loaded({ state: { error, lastData, showUpdate }, hasForms = false, waiting = "Loading…", children }) {
  if (error && !(hasForms && lastData)) return html`<${Failure} error=${error} />`
  if (!lastData) return html`<p class="empty loading" role="status">${waiting}</p>`
  return html`<${Failure} error=${error} />${children(lastData)}${showUpdate &&
    html`<${Button} class="update primary" onClick=${() => showUpdate()}>The list has changed. Show it<//>`}`
}

// A collapsed section whose content is made, and its data loaded, only once it is opened. Its child is a function.
export function Disclosure({ summary, isOpen = false, children, ...rest }) {
  const [open, setOpen] = useState(isOpen)
  return html`<details open=${open} onToggle=${(event) => setOpen(event.target.open)} ...${rest}>
    <summary>${summary}</summary>
    ${open && html`<div class="stack">${children()}</div>`}
  </details>`
}
