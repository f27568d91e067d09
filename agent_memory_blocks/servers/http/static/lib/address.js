// The address holds the page and its state, as in `#/search?q=deploy&page=2`. This follows it, and changes it.
import { shared } from "./preact.js"
import { restorePlace, savePlace } from "./place.js"
import { takeTokenFromAddress } from "./token.js"
import { mayDiscard } from "./unsaved.js"

export function queryString(params) {
  const given = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString()
  return given && `?${given}`
}

let visits = 0
// The index of the entry that is shown, in the tab's history.
let position = history.state?.position ?? 0
// Set while the user is asked about unsaved text, and while a refused step through the history is taken back.
let isAsking = false
let isReturning = false

function parse() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/)
  return { page, params: Object.fromEntries(new URLSearchParams(query)), visit: visits }
}

history.scrollRestoration = "manual"
history.replaceState({ position }, "", takeTokenFromAddress() ? "#/" : location.href)
// `visit` changes with every step to another entry of the history, but not with `setParams`.
export const address = shared(parse())
restorePlace(position)

export const href = (page, params = {}) =>
  `#/${page}${queryString({ project: address.value.params.project, ...params })}`
export const hrefWith = (params) => href(address.value.page, { ...address.value.params, ...params })

function arrive({ isUsersStep }) {
  position = history.state.position
  visits += 1
  address.set({ ...parse(), isUsersStep })
  restorePlace(position)
}

// Opens an address, as an action does when it is done: without asking about unsaved text. With `replace`, Back skips
// the page that is left.
export function go(target, { replace = false, isUsersStep = false } = {}) {
  savePlace(position)
  const next = replace ? position : position + 1
  savePlace(next, { scroll: 0 })
  history[replace ? "replaceState" : "pushState"]({ position: next }, "", target)
  arrive({ isUsersStep })
}

export async function open(target) {
  if (await mayDiscard()) go(target, { isUsersStep: true })
}

// Changes the state of the page that is shown, such as a filter.
export function setParams(params) {
  history.replaceState({ position }, "", hrefWith(params))
  address.set(parse())
}

addEventListener("click", (event) => {
  const target = event.target.closest?.("a[href^='#/']")?.getAttribute("href")
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  open(target)
})

addEventListener("popstate", async () => {
  const { page, params } = address.value
  // An entry without a state is an address that was typed or pasted.
  if (!history.state) history.replaceState({ position: position + 1 }, "")
  if (takeTokenFromAddress()) {
    position = history.state.position
    return history.replaceState({ position }, "", href(page, params))
  }
  if (isReturning) isReturning = false
  else if (!isAsking) {
    isAsking = true
    const mayLeave = await mayDiscard()
    isAsking = false
    if (mayLeave) {
      savePlace(position)
      arrive({ isUsersStep: true })
    } else if (position !== history.state.position) {
      isReturning = true
      history.go(position - history.state.position)
    }
  }
})

addEventListener("pagehide", () => savePlace(position))
