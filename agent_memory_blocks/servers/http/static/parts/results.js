// A search with its filters and results, for the Search and Journal pages.
import { address, setParams } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { count, endOf, lastPart, startOf, timeText } from "../lib/format.js"
import { itemHref, KINDS } from "../lib/items.js"
import { html } from "../lib/preact.js"
import { Badge, Button, Disclosure, Empty, Loaded, Time, Warnings } from "./basics.js"
import { Chart } from "./chart.js"
import { Input, Select } from "./fields.js"
import { filter, Pager, SearchBox, useSettled } from "./lists.js"
import { Highlighted } from "./text.js"

const FILTERS = ["tag", "everywhere", "since", "until", "asOf"]

// Whether an item still holds and, if not, why and for how long it did.
export function Validity({ of: { kind, created, until, supersededBy, supersededAt } }) {
  const hasLapsed = until && new Date(until) < new Date()
  if (!supersededBy && !hasLapsed) return until && html`<${Badge}>holds until ${timeText(until)}<//>`
  const end = [supersededAt, hasLapsed && until].filter(Boolean).sort()[0]
  return html`${supersededBy && html`<${Badge} tone="warn">${kind === "commit" ? "reverted" : "superseded"}<//>`}
  ${hasLapsed && html`<${Badge} tone="warn">lapsed<//>`}
  ${end && html`<span>held ${created && created < end && `from ${timeText(created)} `}until ${timeText(end)}</span>`}`
}

function Result({ hit, query, showsKind }) {
  return html`<li>
    <h2><a href=${itemHref(hit, { q: query })} dir="auto"><${Highlighted} text=${hit.title} query=${query} /></a></h2>
    ${hit.snippet && html`<p dir="auto"><${Highlighted} text=${hit.snippet} query=${query} /></p>`}
    <p class="meta">
      ${showsKind && html`<${Badge} tone="accent">${KINDS[hit.kind]?.noun ?? hit.kind}<//>`}
      ${hit.isTeam && html`<${Badge} tone="team">team<//>`}
      ${hit.created && html`<${Time} value=${hit.created} />`}
      ${hit.session && !hit.title.includes(hit.session.slice(0, 30)) &&
        html`<span class="one-line" dir="auto">in “${hit.session}”</span>`}
      ${hit.project && html`<span title=${hit.project}>in ${lastPart(hit.project)}</span>`}
      ${hit.tags.map((tag) => html`<${Badge}>${tag}<//>`)}
      <${Validity} of=${hit} />
    </p>
  </li>`
}

// With `kind`, only that kind is searched. `nothingYet` is what to say if there is nothing at all.
export function SearchResults({ kind, label, nothingYet }) {
  const { params } = address.use()
  const text = useSettled(params.q ?? "")
  const times = { since: startOf(params.since), until: endOf(params.until), as_of: endOf(params.asOf) }
  const query = {
    text,
    kind: kind ?? params.kind,
    tag: params.tag,
    everywhere: params.everywhere,
    page: params.page,
    ...times,
  }
  const state = useData("search", query, { keyOf: (hit) => hit.key })
  const tags = state.data?.tags ?? {}
  const tagChoices = [...new Set([params.tag, ...Object.keys(tags).sort()])]
    .filter(Boolean)
    .map((tag) => [tag, `${tag} (${tags[tag] ?? 0})`])
  const kindChoices = Object.entries(KINDS).map(([name, { plural }]) => [name, plural])
  const active = FILTERS.filter((name) => params[name])
  const clear = () => setParams({ ...Object.fromEntries(FILTERS.map((name) => [name, null])), page: null })

  function nothing() {
    if (times.since && times.until && times.since > times.until) return "The From date is after the To date."
    return text || active.length || params.kind ? "Nothing matches. Try other words, or fewer filters." : nothingYet
  }

  return html`<div class="stack" role="search">
      <div class="filters">
        <${SearchBox} label=${label} placeholder="Ask in your own words"
          hasFocus=${!kind && !params.q && !params.page} />
        ${!kind && html`<${Select} label="Kind" choices=${[["", "Everything"], ...kindChoices]}
          ...${filter("kind")} />`}
      </div>
      <${Disclosure} summary="Filters${active.length ? ` (${active.length})` : ""}"
        isOpen=${active.length > 0 || innerWidth > 800}>
        ${() => html`<div class="filters">
          <${Select} label="Tag" choices=${[["", "Any"], ...tagChoices]} ...${filter("tag")} />
          <${Select} label="Projects" choices=${{ "": "This project", yes: "All projects" }}
            ...${filter("everywhere")} />
          <${Input} label="From" type="date" ...${filter("since")} />
          <${Input} label="To" type="date" ...${filter("until")} />
          <${Input} label="What held on" type="date" ...${filter("asOf")} />
          ${active.length > 0 && html`<${Button} onClick=${clear}>Clear filters<//>`}
        </div>`}
      <//>
    </div>
    <${Loaded} state=${state}>
      ${(found) => html`<${Chart} times=${found.times} />
        <p class="meta" role="status">${count(found.total, "result")}
          ${found.total > 1 && (text ? ", the best first" : ", the newest first")}</p>
        ${
          found.total
            ? html`<ul class="card rows results" aria-label="Results">${found.items.map((hit) =>
              html`<${Result} key=${hit.key} hit=${hit} query=${text} showsKind=${!kind} />`)}</ul>`
            : html`<${Empty}>${nothing()}<//>`
        }
        <${Pager} of=${found} />
        <${Warnings} list=${found.warnings} />`}
    <//>`
}
