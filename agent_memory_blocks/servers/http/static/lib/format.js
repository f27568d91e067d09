// Numbers and times as people read them. Days are those of the browser's time zone.
export const number = (value) => value.toLocaleString()
export const count = (value, noun, nouns = `${noun}s`) => `${number(value)} ${value === 1 ? noun : nouns}`
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1)
export const lastPart = (path) => path.split(/[/\\]/).at(-1)

const TIME = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" })
export const timeText = (time) => TIME.format(new Date(time))

// A date as `2026-03-04`.
export function dayOf(date) {
  const padded = (value, digits) => String(value).padStart(digits, "0")
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1, 2)}-${padded(date.getDate(), 2)}`
}

// The first and the last instant of such a day. Null if it is not one.
const instant = (day, clock) => (/^[1-9]\d{3}-/.test(day) ? new Date(`${day}T${clock}`).toJSON() : null)
export const startOf = (day) => instant(day, "00:00:00.000")
export const endOf = (day) => instant(day, "23:59:59.999")
