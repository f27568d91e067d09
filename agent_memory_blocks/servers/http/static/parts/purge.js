// Purge something, after a preview of every place that it will be removed from.
import { act } from "../lib/actions.js"
import { post } from "../lib/api.js"
import { ask } from "../lib/dialog.js"
import { count } from "../lib/format.js"
import { html } from "../lib/preact.js"
import { Badge, Warnings } from "./basics.js"

const REMAINS = {
  entry: "Sessions that quote it keep their text. To remove that too, purge the words on the Maintenance page.",
  session: "Facts and notes that were saved during it stay, and so does your agent's own transcript.",
  text: "Backups, git history and your agents' own transcripts may still have it. If it is a secret, replace it.",
}

// `kind` is "entry", "session" or "text". `after` is as for `act`.
export async function purge(kind, value, after) {
  const { findings, warnings } = await post("purge", { [kind]: value, dryRun: true })
  const removed = findings.filter((finding) => !finding.isLeft).length
  const row = ({ place, detail, isLeft }) =>
    html`<li>${isLeft && html`<${Badge} tone="warn">stays<//> `}${detail}<p class="meta">${place}</p></li>`
  const body = html`<p>
      ${
        findings.length
          ? `It will be removed from ${count(removed, "place")}, and from the search index.`
          : "It is not stored anywhere on this machine. A purge still keeps imports from bringing it in."
      }
      ${" "}<strong>This cannot be undone.</strong>
    </p>
    ${findings.length > 0 && html`<ul class="rows">${findings.map(row)}</ul>`}
    <${Warnings} list=${warnings} />
    <p class="meta">${REMAINS[kind]}</p>`
  if (await ask({ title: `Purge this ${kind} for good?`, body, confirm: "Purge for good", isDanger: true })) {
    await act("purge", { [kind]: value, dryRun: false }, { after })
  }
}
