// Build elements. Text only ever becomes text nodes, so nothing that is stored can turn into markup.
const SHAPES = new Set(["svg", "rect", "title"])
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0)

// Creates an element from "tag.class.class". A plain object as the first child gives its attributes and listeners.
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".")
  const element = SHAPES.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag)
  element.classList.add(...classes)
  const given = children[0]?.constructor === Object ? children.shift() : {}
  for (const [name, value] of Object.entries(given)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value)
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value)
  }
  return fill(element, children)
}

// Replaces an element's children. Nested arrays are flattened, and false, null and empty strings are skipped.
export function fill(element, ...children) {
  element.replaceChildren(...present(children))
  return element
}

export const button = (label, onclick, style = "") => h(`button${style}`, { type: "button", onclick }, label)
export const field = (label, control) => h("label.field", h("span", label), control)
export const empty = (text) => h("p.empty", text)
export const badge = (text, style = "") => h(`span.badge${style}`, text)
export const count = (number, noun, nouns = `${noun}s`) => `${number.toLocaleString()} ${number === 1 ? noun : nouns}`
export const when = (time) =>
  h("time", { datetime: time }, new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }))

export function gauge(used, limit, label) {
  const meter = h("meter", { value: used, max: limit, high: limit * 0.9, optimum: 0, "aria-label": label })
  return h("div.gauge", meter, h("span", `${used.toLocaleString()} / ${limit.toLocaleString()}`))
}

// Renders a unified diff, without its two header lines and its hunk headers.
export function diff(text) {
  const lines = text.split("\n").slice(2)
  const tag = (line) => ({ "+": "ins", "-": "del" })[line[0]] ?? "span"
  return h("pre.diff", lines.filter((line) => !line.startsWith("@@")).map((line) => h(tag(line), line.slice(1))))
}

// Returns a listener that runs `work` once typing pauses. Responses can arrive out of order, so `work` gets a function
// that says whether its run is still the latest.
export function whenTyped(work) {
  let timer
  let latest = 0
  return (event) => {
    const mine = ++latest
    clearTimeout(timer)
    timer = setTimeout(() => work(() => mine === latest), event?.type === "input" ? 150 : 0)
  }
}
