// A bar chart of how many items there are over time. A click on a bar narrows the search to its days.
import { setParams } from "../lib/address.js"
import { count, dayOf, number } from "../lib/format.js"
import { html, useMemo } from "../lib/preact.js"

const DAY_MS = 86_400_000
const MIN_DAYS = 30
const MAX_BARS = 90
const HEIGHT = 40

// Days are numbered from 1970, by the browser's calendar.
const dayNumber = (date) => Math.floor((date.getTime() - date.getTimezoneOffset() * 60_000) / DAY_MS)
const dayText = (day) => dayOf(new Date(1970, 0, 1 + day))

// `times` has the number of items for each timestamp.
function barsOf(times) {
  const days = Object.entries(times).map(([seconds, items]) => [dayNumber(new Date(seconds * 1000)), items])
  if (!days.length) return []
  const last = days.reduce((most, [day]) => Math.max(most, day), -Infinity)
  const first = days.reduce((least, [day]) => Math.min(least, day), last - MIN_DAYS + 1)
  const span = Math.ceil((last - first + 1) / MAX_BARS)
  const barAt = (_, index) => ({
    since: dayText(first + index * span),
    until: dayText(Math.min(last, first + (index + 1) * span - 1)),
    span,
    items: 0,
  })
  const bars = Array.from({ length: Math.floor((last - first) / span) + 1 }, barAt)
  for (const [day, items] of days) bars[Math.floor((day - first) / span)].items += items
  return bars
}

export function Chart({ times }) {
  const bars = useMemo(() => barsOf(times), [times])
  if (!bars.length) return null
  const highest = Math.max(...bars.map((bar) => bar.items))
  const about = `Activity: at most ${number(highest)} in ${count(bars[0].span, "day")}`
  function shape({ since, until, items }, index) {
    const height = Math.max(items ? 3 : 1, (HEIGHT * items) / highest)
    return html`<rect class=${items ? "some" : ""} x=${index + 0.1} y=${HEIGHT - height} width="0.8" height=${height}
      onClick=${() => items && setParams({ since, until, page: null })}>
      <title>${since === until ? since : `${since} to ${until}`}: ${items}</title>
    </rect>`
  }
  return html`<figure class="chart">
    <svg viewBox="0 0 ${bars.length} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label=${about}>
      ${bars.map(shape)}</svg>
    <figcaption class="meta"><span>${bars[0].since}</span><span>${about}</span><span>${bars.at(-1).until}</span>
      </figcaption>
  </figure>`
}
