// The History page: every change to blocks, notes and relations, or those of one file, with undo and restore.
import { act } from "../lib/actions.js"
import { href } from "../lib/address.js"
import { get } from "../lib/api.js"
import { useData } from "../lib/data.js"
import { ask } from "../lib/dialog.js"
import { html } from "../lib/preact.js"
import { Badge, Button, Empty, ItemLink, Loaded, PageHead, Time } from "../parts/basics.js"
import { Select } from "../parts/fields.js"
import { filter, Pager } from "../parts/lists.js"
import { Clamped, Diff } from "../parts/text.js"

async function restore({ name, version }) {
  const { diff, latest, isDeleted } = await get("history/compare", { name, second: version })
  const effect = isDeleted ? "The file did not exist in that version, so this deletes it." : "This is what will change."
  const body = html`<p>${effect} You can undo it afterwards.</p><${Diff} text=${diff} />`
  if (await ask({ title: `Restore version ${version} of ${name}?`, body, confirm: isDeleted ? "Delete" : "Restore" }))
    await act("history/restore", { name, version, latest })
}

function Change({ change, showsName }) {
  const { name, version } = change
  return html`<li class="stack" aria-label="${name}, version ${version}">
    <div class="row">
      <p class="meta">
        ${showsName && html`<a href=${href("history", { name })}><strong>${name}</strong></a>`}
        <span>version ${version}</span><${Badge} tone="accent">${change.action}<//>
        <${Time} value=${change.time} />${change.by && html`<span>by ${change.by}</span>`}
        ${change.isLatest && !showsName && html`<${Badge} tone="ok">current<//>`}
      </p>
      <div class="actions">
        ${change.canUndo && html`<${Button} onClick=${() => act("history/undo", { name, version })}>Undo this
          change<//>`}
        ${!change.isLatest && html`<${Button} onClick=${() => restore(change)}>Restore this version…<//>`}
      </div>
    </div>
    <${Clamped}><${Diff} text=${change.diff} /><//>
  </li>`
}

function Comparison({ params: { name, from, to }, versions }) {
  const state = useData(from && "history/compare", { name, first: from, second: to })
  const choices = versions.toReversed().map((version) => [version, `Version ${version}`])
  return html`<section class="card stack" aria-label="Compare versions">
    <div class="filters">
      <${Select} label="Compare" choices=${[["", "Choose a version"], ...choices]} ...${filter("from")} />
      <${Select} label="With" choices=${[["", "The current version"], ...choices]} ...${filter("to")} />
    </div>
    ${from && html`<${Loaded} state=${state}>${({ diff }) => html`<${Diff} text=${diff} />`}<//>`}
  </section>`
}

export function HistoryPage({ params }) {
  const { name, page } = params
  const keyOf = (change) => `${change.name} ${change.version}`
  const state = useData("history", { name, page }, { keyOf })
  const item = name && state.data?.items[0]?.item
  return html`<${PageHead} title=${name ? `History of ${name}` : "History"}
    about="Every change to blocks, notes and relations, deletions too. The newest is first.">
      ${item && html`<${ItemLink} item=${item}>Open it<//>`} ${name && html`<a href=${href("history")}>All changes</a>`}
    <//>
    <${Loaded} state=${state}>
      ${(
        found,
      ) => html`${found.versions.length > 1 && html`<${Comparison} params=${params} versions=${found.versions} />`}
        ${
          found.total
            ? html`<ol class="card rows" aria-label="Changes">${found.items.map((change) =>
              html`<${Change} key=${keyOf(change)} change=${change} showsName=${!name} />`)}</ol>`
            : html`<${Empty}>No changes are recorded.<//>`
        }
        <${Pager} of=${found} />`}
    <//>`
}
