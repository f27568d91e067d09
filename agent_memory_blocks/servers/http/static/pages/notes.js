// The list of notes and rules.
import { href } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { count } from "../lib/format.js"
import { itemHref, scopeChoices } from "../lib/items.js"
import { html } from "../lib/preact.js"
import { Badge, Empty, Loaded, PageHead, Time, Warnings } from "../parts/basics.js"
import { Select } from "../parts/fields.js"
import { filter, Pager, SearchBox, useSettled } from "../parts/lists.js"
import { LastFired, RuleBadge, Triggers } from "../parts/rule.js"
import { Highlighted } from "../parts/text.js"
import { RuleTester } from "./rule-tester.js"

export const NoteMarks = ({
  note,
}) => html`${note.rule ? html`<${RuleBadge} rule=${note.rule} />` : html`<${Badge}>Note<//>`}
  <${Badge} tone=${note.scope === "team" ? "team" : ""}>${note.scope}<//>
  ${!note.isEditable && html`<${Badge}>only read here<//>`}
  ${note.until && html`<${Badge} tone=${note.hasLapsed ? "warn" : ""}>
    ${note.hasLapsed ? "lapsed: held" : "holds"} until ${note.until}<//>`}
  ${note.rule ? html`<${LastFired} rule=${note.rule} />` : html`<${Time} value=${note.date} />`}
  ${note.topics.map((topic) => html`<${Badge}>${topic}<//>`)}`

const NOTHING_YET = "There are no notes or rules yet. Agents save them as they work, or you can write the first."
const keyOf = (note) => `${note.folder} ${note.id}`

const Row = ({ note, query }) => html`<li class=${note.rule && !note.hasLapsed ? `rule-${note.rule.action}` : ""}>
  <h2><a href=${itemHref(note)} dir="auto"><${Highlighted} text=${note.name} query=${query} /></a></h2>
  ${note.rule ? html`<${Triggers} rule=${note.rule} />` : html`<p dir="auto"><${Highlighted} text=${note.preview}
    query=${query} /></p>`}
  <p class="meta"><${NoteMarks} note=${note} /></p>
</li>`

export function NotesPage({ params, overview }) {
  const text = useSettled(params.q ?? "")
  const { only, scope, page } = params
  const state = useData("notes", { text, only, scope, page }, { keyOf })
  return html`<${PageHead} title="Notes and rules"
    about="A note is given to an agent when it applies. A rule is checked before every tool call.">
      <a class="button" href=${href("note", { new: "rule" })}>New rule</a>
      <a class="button primary" href=${href("note", { new: "note" })}>New note</a>
    <//>
    <${RuleTester} />
    <div class="filters" role="search">
      <${SearchBox} label="Filter by words" />
      <${Select} label="Show" choices=${{ "": "Notes and rules", rules: "Only rules", notes: "Only notes" }}
        ...${filter("only")} />
      <${Select} label="For" choices=${{ "": "Any", ...scopeChoices(overview.scopes) }} ...${filter("scope")} />
    </div>
    <${Loaded} state=${state}>
      ${(found) => html`<${Warnings} list=${found.warnings} />
        ${
          found.total
            ? html`<p class="meta" role="status">${count(found.total, "item")}</p>
              <ul class="card rows results" aria-label="Notes and rules">${found.items.map((note) =>
                html`<${Row} key=${keyOf(note)} note=${note} query=${text} />`)}</ul>`
            : html`<${Empty}>
              ${text || only || scope ? "Nothing matches." : NOTHING_YET}<//>`
        }
        <${Pager} of=${found} />`}
    <//>`
}
