// Keep the reader's place: across Back and reload, and while a live update changes the page.
const WAIT_MS = 5000
let stopRestoring = () => {}

// Whether the page is being scrolled back to where it was, so that it should not scroll by itself.
export let isRestoring = false

// `position` is the index of an entry in the tab's history.
export function savePlace(position, place = { scroll: scrollY, link: focusedLink() }) {
  sessionStorage.setItem(`place ${position}`, JSON.stringify(place))
}

const focusedLink = () => document.activeElement?.closest("main a")?.getAttribute("href")

// The page is empty until its data has come, so this tries again whenever it grows, until the user takes over.
export function restorePlace(position) {
  stopRestoring()
  const { scroll = 0, link } = JSON.parse(sessionStorage.getItem(`place ${position}`) ?? "{}")
  scrollTo(0, scroll)
  if (!scroll && !link) return
  const observer = new ResizeObserver(() => {
    scrollTo(0, scroll)
    if (link) document.querySelector(`main a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true })
  })
  const listening = new AbortController()
  const timer = setTimeout(() => stopRestoring(), WAIT_MS)
  stopRestoring = () => {
    isRestoring = false
    observer.disconnect()
    listening.abort()
    clearTimeout(timer)
  }
  isRestoring = scroll > 0
  observer.observe(document.querySelector("main") ?? document.body)
  for (const type of ["wheel", "keydown", "pointerdown"])
    addEventListener(type, () => stopRestoring(), { signal: listening.signal })
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect()
  return bottom > 0 && top < innerHeight
}

// What the user is most likely reading: the selection, the focused control, an open form, what the pointer is on, or
// the first text in view.
function elementBeingRead() {
  const selection = getSelection()
  const start = selection.isCollapsed ? null : selection.anchorNode
  const selected = start instanceof Element ? start : start?.parentElement
  const focused = document.activeElement?.closest("main :not(h1)")
  const text = "main :is(h2, h3, p, li, .line):not(:has(p, li))"
  const others = ["main form textarea", `${text}:hover`, ...(scrollY > 0 ? [text] : [])]
  return [selected, focused, ...others.flatMap((selector) => [...document.querySelectorAll(selector)])].find(
    (element) => element && isInView(element),
  )
}

// Call this before a change. After it, call the function that it returns, which scrolls what was being read back.
export function holdPlace() {
  const element = isRestoring ? null : elementBeingRead()
  const top = element?.getBoundingClientRect().top
  return () => {
    if (element?.isConnected) scrollBy(0, element.getBoundingClientRect().top - top)
  }
}
