// The Health page: what is wrong, in plain words, with a link to the item and the fix where there is one.
import { act } from "../lib/actions.js"
import { refresh, useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { capitalized, count } from "../lib/format.js"
import { KINDS } from "../lib/items.js"
import { html, useState } from "../lib/preact.js"
import { Badge, Button, Disclosure, ItemLink, Loaded, Message, PageHead } from "../parts/basics.js"
import { useSettled } from "../parts/lists.js"
import { Cost } from "./cost.js"

const SHOWN_AT_FIRST = 10
const CHECK_DELAY_MS = 200
// For each kind of problem: what it means, and what its automatic fix does, if it can have one.
const PROBLEMS = {
  header: ["Its header has a mistake", "The value is put in quotes."],
  unreadable: ["A file cannot be read, so agents do not get it"],
  secret: ["It holds a secret, which agents are not shown"],
  "over-limit": ["A block is over its limit"],
  merge: ["A merge was left unfinished"],
  rule: ["A rule does not work as it was meant to"],
  until: ["An end date is not understood"],
  duplicate: [
    "The same thing is stored twice",
    "Exact duplicates are merged, here and in your other blocks or notes. One copy of each stays.",
  ],
  contradiction: ["Two things contradict each other"],
  outdated: ["This may be out of date"],
  "dead-link": ["A link leads nowhere"],
  "unknown-topic": ["A topic does not exist", "The topic is changed to the one that is spelt most like it."],
  topics: ["The list of topics has a mistake"],
  suggestion: ["A note could be easier to recall", "Those topics are added to the note."],
  relation: ["A relation is not understood"],
  settings: ["A setting has a mistake"],
}

const sentence = (text) => capitalized(text) + (/[.?]$/.test(text) ? "" : ".")
const Place = ({ item, path }) =>
  item ? html`<${ItemLink} item=${item}>${KINDS[item.kind].noun} ${item.id}<//>` : path

// A list that starts short, because one fault may be in thousands of files.
function Findings({ label, children }) {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST)
  const more = children.length - limit
  return html`<ul class="rows" aria-label=${label}>${children.slice(0, limit)}</ul>
    ${more > 0 && html`<div class="actions"><${Button} onClick=${() => setLimit(limit * 5)}>Show
      more (${more.toLocaleString()} left)<//></div>`}`
}

function Problem({ of: { problem, message, item, other } }) {
  const [title = "Something is wrong in a file", fixText] = PROBLEMS[problem.kind] ?? []
  async function fix() {
    const body = html`<p><${Message} text=${sentence(problem.message)} /></p><p>${fixText} You can undo it.</p>`
    if (await ask({ title: "Apply the fix?", body, confirm: "Fix" })) await act("health/fix", problem)
  }
  return html`<li class="row">
    <div>
      <h3>${title}</h3>
      <p>${other ? html`${capitalized(message)}<${Place} item=${other} />.` : html`<${Message}
        text=${sentence(message)} />`}</p>
      <p class="meta"><${Place} item=${item} path=${problem.path} /></p>
    </div>
    ${problem.fixable && html`<${Button} onClick=${fix}>Fix…<//>`}
  </li>`
}

const Stale = ({ of: { kind, value, renamed, item, source } }) => html`<li>
  <p>The ${kind} <code>${value}</code> ${renamed ? html`was renamed to <code>${renamed}
    </code>.` : "is not in the repository."}</p>
  <p class="meta"><${Place} item=${item} path=${source} /></p>
</li>`

const Check = ({ of: { name, status, detail, fix } }) => html`<li class="row">
  <div>
    <h3>${capitalized(name)} ${status !== "ok" && html`<${Badge} tone=${status}>
      ${status === "fail" ? "broken" : "warning"}<//>`}</h3>
    <p><${Message} text=${detail} /> <${Message} text=${fix} /></p>
  </div>
  ${fix.includes("agent-memory reindex") && html`<${Button} onClick=${() => act("health/reindex", {})}>
    Download and index<//>`}
</li>`

const AllGood = ({ children }) => html`<p><${Badge} tone="ok">good<//> ${children}</p>`

function Problems({ found }) {
  const [faults, hints] = [false, true].map((isHint) =>
    found
      .filter((each) => each.isHint === isHint)
      .map((each) => html`<${Problem} key=${JSON.stringify(each.problem)} of=${each} />`),
  )
  return html`${faults.length ? html`<${Findings} label="Problems" children=${faults} />` : html`<${AllGood}>No block,
    note or entry has a problem.<//>`}
  ${hints.length > 0 && html`<${Disclosure} summary=${count(hints.length, "suggestion")}
    isOpen=${hints.length <= SHOWN_AT_FIRST}>${() => html`<${Findings} label="Suggestions" children=${hints} />`}<//>`}`
}

function Checks({ found }) {
  const rows = (...statuses) =>
    statuses
      .flatMap((status) => found.filter((check) => check.status === status))
      .map((check) => html`<${Check} of=${check} />`)
  const [bad, good] = [rows("fail", "warn"), rows("ok")]
  return html`${bad.length ? html`<${Findings} label="Failed checks" children=${bad} />` : html`<${AllGood}>Everything
    works.<//>`}
    <${Disclosure} summary="${count(good.length, "check")} passed">${() => html`<ul class="rows">${good}</ul>`}<//>`
}

const StaleReferences = ({ found }) =>
  found.length
    ? html`<${Findings} label="Stale references" children=${found.map((each) => html`<${Stale} of=${each} />`)} />`
    : html`<${AllGood}>All that memory names is in the repository.<//>`

// A report can take seconds. Until it is there, the last one is shown, and marked as that.
function Section({ title, name, Content }) {
  const last = useData("health/report", { name, last: true }, { isLive: false })
  // A check keeps the server busy, so it waits until the rest of the page has come.
  const isDue = useSettled(last.data !== undefined, CHECK_DELAY_MS)
  const current = useData(isDue && "health/report", { name }, { isLive: false })
  const isOld = Boolean(last.data && !current.data && !current.error)
  return html`<section class="card stack">
    <div class="row"><h2>${title}</h2>${isOld &&
      html`<span class="meta outdated">From the last check. Checking again…</span>`}</div>
    <${Loaded} state=${isOld || last.error ? last : current} waiting="Checking…">${(found) =>
      html`<${Content} found=${found} />`}<//>
  </section>`
}

export const HealthPage =
  () => html`<${PageHead} title="Health" about="What is wrong, and what memory costs.">
    <${Button} onClick=${refresh}>Check again<//><//>
  <div class="grid">
    <div class="stack">
      <${Section} title="Problems in memory" name="problems" Content=${Problems} />
      <${Section} title="Files and names that are gone" name="stale" Content=${StaleReferences} />
    </div>
    <div class="stack"><${Cost} /><${Section} title="Set-up" name="checks" Content=${Checks} /></div>
  </div>`
