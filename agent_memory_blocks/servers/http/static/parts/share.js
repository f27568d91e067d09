// Share something with the team, after a look at all that teammates will get.
import { act } from "../lib/actions.js"
import { post } from "../lib/api.js"
import { ask } from "../lib/dialog.js"
import { html } from "../lib/preact.js"
import { team } from "../lib/team.js"
import { Warnings } from "./basics.js"
import { StoredText } from "./text.js"

// `item` is an id or the text of a fact, and `path` its file. `after` is as for `act`.
export async function share(item, path, after) {
  const preview = await post("team/share", { item, path })
  const where = team.space
    ? `the hub. Everybody in the space ${team.space}`
    : "the team's folder. Once you commit and push that, everybody with the repository"
  const body = html`<p>It goes from ${preview.source} to ${where} can read this:</p>
    <${StoredText} text=${preview.text} />
    <${Warnings} list=${preview.warnings} />`
  if (await ask({ title: `Share this ${preview.kind} with the team?`, body, confirm: "Share" })) {
    await act("team/share", { item, path, shown: preview.text }, { after })
  }
}
