// The Relations page: who or what is linked to what, as a graph and as a list.
import { act } from "../lib/actions.js"
import { hrefWith } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { endOf, timeText } from "../lib/format.js"
import { scopeChoices } from "../lib/items.js"
import { html } from "../lib/preact.js"
import { Badge, Button, Empty, Loaded, PageHead, Warnings } from "../parts/basics.js"
import { Editor, useEditing } from "../parts/editor.js"
import { Checkbox, Input, Select } from "../parts/fields.js"
import { filter, Pager, SearchBox, useSettled } from "../parts/lists.js"
import { Graph } from "./graph.js"

const BLANK = { subject: "", predicate: "", object: "", since: "", until: "", scope: "project", replaces: false }
const sentence = ({ subject, predicate, object }) => `${subject} ${predicate} ${object}`
const moment = (text) => (text.includes(":") ? timeText(text) : text)
const savedText = ({ result }) =>
  [`Saved: ${sentence(result)}.`, ...result.ended.map((ended) => `Ended: ${sentence(ended)}.`)].join("\n")

const RelationEditor = ({
  scopes,
  onClose,
}) => html`<${Editor} label="New relation" initial=${BLANK} isNew savesOnce
  save=${(edited) => act("tools/memoryRelate", edited, { text: savedText })} onClose=${onClose}>
  ${(bind) => html`<div class="filters">
      <${Input} label="Subject" placeholder="api" required hasFocus ...${bind("subject")} />
      <${Input} label="Predicate" placeholder="owned by" required ...${bind("predicate")} />
      <${Input} label="Object" placeholder="platform team" required ...${bind("object")} />
    </div>
    <div class="filters">
      <${Input} label="Since" type="date" ...${bind("since")} />
      <${Input} label="Until" type="date" ...${bind("until")} />
      <${Select} label="For" choices=${scopeChoices(scopes)} ...${bind("scope")} />
    </div>
    <${Checkbox} label="It ends the other objects of this subject and predicate" ...${bind("replaces")} />`}
<//>`

async function end(relation) {
  const { subject, predicate, object, scope } = relation
  const body = html`<p>“${sentence(relation)}” stops holding now. It is kept as what held before, and you can undo
    this.</p>`
  if (await ask({ title: "End this relation?", body, confirm: "End it" })) {
    await act(
      "tools/memoryRelate",
      { subject, predicate, object, scope, until: new Date().toISOString() },
      { text: `Ended: ${sentence(relation)}.` },
    )
  }
}

const Row = ({ relation, isNow }) => html`<li class="row">
  <div>
    <p dir="auto"><strong>${relation.subject}</strong> ${relation.predicate} <strong>${relation.object}</strong></p>
    <p class="meta">
      <${Badge} tone=${relation.scope === "team" ? "team" : ""}>${relation.isLink ? "link in a note" : relation.scope}
        <//>
      ${relation.since && html`<span>since ${moment(relation.since)}</span>`}${relation.until &&
        html`<span>until ${moment(relation.until)}</span>`}
    </p>
  </div>
  ${isNow && !relation.isLink && html`<${Button} onClick=${() => end(relation)}>End…<//>`}
</li>`

export function RelationsPage({ params, overview }) {
  const start = useSettled(params.start ?? "")
  const keyOf = (relation) => `${relation.scope} ${sentence(relation)} ${relation.since}`
  const state = useData("relations", { start, as_of: endOf(params.asOf), page: params.page }, { keyOf })
  const creating = useEditing()

  function nothing({ similar }) {
    if (similar.length)
      return html`Nothing is known by that name. Similar names: ${similar.map((name, index) => html`${index > 0 && ", "}
        <a href=${hrefWith({ start: name })}>${name}</a>`)}`
    return start || params.asOf
      ? "No relations match."
      : "There are no relations. Add one, such as: api, owned by, platform team."
  }

  return html`<${PageHead} title="Relations"
    about="Who or what is linked to what. Choose a name to see what is around it.">
      <${Button} class="primary" buttonRef=${creating.opener} onClick=${creating.start}>New relation<//>
    <//>
    ${creating.isEditing && html`<section class="card stack"><h2>New relation</h2>
      <${RelationEditor} scopes=${overview.scopes} onClose=${creating.stop} /></section>`}
    <div class="filters" role="search"><${SearchBox} name="start" label="Around the name" />
      <${Input} label="What held on" type="date" ...${filter("asOf")} /></div>
    <${Loaded} state=${state}>
      ${(found) => html`<${Warnings} list=${found.warnings} />
        <${Pager} of=${found} />
        ${found.isCut && html`<p class="notice">Only the nearest ${found.total.toLocaleString()} are shown. Empty the
          name to page through all.</p>`}
        ${
          found.total
            ? html`<${Graph} relations=${found.items} start=${found.start} />
              <ul class="card rows" aria-label="Relations">${found.items.map((each) =>
                html`<${Row} key=${keyOf(each)} relation=${each} isNow=${!params.asOf} />`)}</ul>`
            : html`<${Empty}>${nothing(found)}<//>`
        }`}
    <//>`
}
