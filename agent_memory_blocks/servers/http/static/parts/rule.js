// How a rule is described: what it does, to what, and when it last did.
import { capitalized } from "../lib/format.js"
import { html } from "../lib/preact.js"
import { Badge, Message, Time } from "./basics.js"

export const ACTIONS = {
  note: { badge: "Rule: reminds", verb: "Reminds on", tone: "accent", choice: "Remind the agent, and let it go on" },
  ask: { badge: "Rule: asks", verb: "Asks before", tone: "warn", choice: "Ask me first" },
  deny: { badge: "Rule: denies", verb: "Stops", tone: "fail", choice: "Deny it" },
}
export const ACTION_CHOICES = Object.entries(ACTIONS).map(([action, { choice }]) => [action, choice])
const TRIGGERS = { commands: "", command_patterns: "commands that match ", paths: "changes to ", tools: "the tool " }

export function RuleBadge({ rule }) {
  const { tone, badge } = Object.keys(rule.triggers).length
    ? ACTIONS[rule.action]
    : { tone: "warn", badge: "Rule: never fires" }
  return html`<${Badge} tone=${tone}>${badge}<//>`
}

export function Triggers({ rule }) {
  const kinds = Object.keys(TRIGGERS).filter((kind) => rule.triggers[kind])
  const listed = (kind) => rule.triggers[kind].map((value, index) => html`${index > 0 && ", "}<code>${value}</code>`)
  return html`${kinds.length > 0 && html`<p>${ACTIONS[rule.action].verb} ${kinds.map((kind, index) =>
    html`${index > 0 && "; "}${TRIGGERS[kind]}${listed(kind)}`)}</p>`}
  ${rule.problems.map((problem) => html`<p class="notice"><${Message} text=${capitalized(problem)} /></p>`)}`
}

export const LastFired = ({
  rule,
}) => html`<span>${rule.lastFired ? html`last fired <${Time} value=${rule.lastFired} />` : "not seen to fire yet"}
  </span>
  ${rule.allowedOnce && html`<${Badge} tone="ok">allowed once<//>`}`
