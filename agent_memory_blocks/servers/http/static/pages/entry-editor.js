// The form for a journal entry. With `corrects`, the new entry starts from that one, and supersedes it.
import { act } from "../lib/actions.js"
import { address } from "../lib/address.js"
import { dayOf, endOf } from "../lib/format.js"
import { scopeChoices } from "../lib/items.js"
import { html, useState } from "../lib/preact.js"
import { team } from "../lib/team.js"
import { Editor } from "../parts/editor.js"
import { Input, Select, TextArea } from "../parts/fields.js"

// A correction keeps an end that has not passed, as a day if it is the end of one.
function endToKeep(until) {
  const end = new Date(until)
  if (end < new Date()) return ""
  return endOf(dayOf(end)) === until ? dayOf(end) : until
}

function startingValues(entry) {
  if (!entry) return { title: "", body: "", tags: "", until: "", scope: "project" }
  return {
    title: entry.title,
    body: entry.body,
    tags: entry.tags.join(", "),
    until: endToKeep(entry.until),
    scope: entry.isTeam ? "team" : "project",
  }
}

function outcomeText({ result: { title, scope, copies, outdated } }) {
  const lines = [`Saved “${title}”.${scope === "team" && !team.space ? " Commit and push it to share it." : ""}`]
  if (copies.length) lines.push(`It also supersedes these copies: ${copies.join(", ")}.`)
  return [...lines, ...outdated.map((each) => `It may outdate “${each.text}” in ${each.kind} ${each.id}.`)].join("\n")
}

export function EntryEditor({ corrects, isGone, hasTeam, onClose }) {
  // If the user types on while an entry is being saved, the next save corrects that entry.
  const [savedId, setSavedId] = useState(null)
  const supersedes = savedId ?? (isGone ? null : corrects?.id)

  async function save(edited) {
    const project = corrects?.projectKey ?? address.value.params.project
    const done = await act("tools/journalWrite", { ...edited, supersedes }, { text: outcomeText, project })
    setSavedId(done.result.id)
    return done
  }

  return html`<${Editor} label=${corrects ? "Correction" : "New entry"} initial=${startingValues(corrects)} isNew
    save=${save} saveLabel=${corrects ? "Save correction" : "Save"} onClose=${onClose}>
    ${(bind) => html`<${Input} label="Title" required hasFocus ...${bind("title")} />
      <${TextArea} label="Text" minRows=${6} hint="What was decided or found, and why." ...${bind("body")} />
      <div class="filters">
        <${Input} label="Tags, with commas between" isWide ...${bind("tags")} />
        <${Input} label="Holds until" placeholder="YYYY-MM-DD" ...${bind("until")} />
        ${hasTeam && !supersedes && html`<${Select} label="For" choices=${scopeChoices(["project", "team"])}
          ...${bind("scope")} />`}
      </div>`}
  <//>`
}
