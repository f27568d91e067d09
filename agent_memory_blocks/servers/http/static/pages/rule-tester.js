// Type a command, and see which rule answers.
import { useData } from "../lib/data.js"
import { html, useState } from "../lib/preact.js"
import { Badge, Failure, ItemLink, Warnings } from "../parts/basics.js"
import { Checkbox, Input } from "../parts/fields.js"
import { useSettled } from "../parts/lists.js"
import { RuleBadge } from "../parts/rule.js"

const VERDICTS = {
  deny: ["Denied", "fail"],
  ask: ["You are asked first", "warn"],
  note: ["Allowed, with a reminder", "accent"],
  none: ["Allowed", "ok"],
}

function Verdict({ result: { verdict, rules, warnings } }) {
  const [text, tone] = VERDICTS[verdict]
  const row = (rule) => html`<li>
    <${RuleBadge} rule=${rule} /> <${ItemLink} item=${rule.item}>${rule.id}<//> ${rule.allowedOnce &&
      html`<${Badge} tone="ok">allowed once<//>`}
    <p class="meta">${rule.summary}</p>
  </li>`
  return html`<p><strong class=${tone}>${text}.</strong> ${rules.length === 0 && "No rule fires."}</p>
    ${rules.length > 0 && html`<ul class="rows">${rules.map(row)}</ul>`}
    <${Warnings} list=${warnings} />`
}

// The command stays out of the address, and so out of the browser's history, because it may hold a secret.
export function RuleTester() {
  const [typed, setTyped] = useState("")
  const [isPowershell, setPowershell] = useState(false)
  const command = useSettled(typed)
  const { data, error } = useData(command.trim() && "rules/test", {}, { body: { command, isPowershell } })
  return html`<section class="card stack" aria-label="Try a command">
    <div class="filters">
      <${Input} label="Try a command. It is not run" class="code" isWide spellcheck=${false}
        placeholder="git push --force" value=${typed} onChange=${setTyped} />
      <${Checkbox} label="PowerShell" value=${isPowershell} onChange=${setPowershell} />
    </div>
    <div class="stack" role="status">${data && html`<${Verdict} result=${data} />`}<${Failure} error=${error} /></div>
  </section>`
}
