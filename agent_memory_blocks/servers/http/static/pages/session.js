// One session: its turns from first to last, its handoff, and what was recalled into it.
import { go, href, hrefWith } from "../lib/address.js"
import { useData } from "../lib/data.js"
import { isRestoring } from "../lib/place.js"
import { html, useLayoutEffect, useRef } from "../lib/preact.js"
import { Button, Disclosure, Empty, Loaded, PageHead } from "../parts/basics.js"
import { Pager } from "../parts/lists.js"
import { purge } from "../parts/purge.js"
import { Recalled, Turn } from "../parts/turn.js"
import { Handoff } from "./handoff.js"
import { SessionMarks } from "./sessions.js"

function Turns({ found, recalls, params }) {
  const list = useRef()
  useLayoutEffect(() => {
    if (!isRestoring) list.current.querySelector(".chosen")?.scrollIntoView()
  }, [])
  const turn = (each) =>
    html`<${Turn} key=${each.id} turn=${each} query=${params.q} isChosen=${each.id === params.turn}
      recalls=${recalls.filter((recall) => recall.turn === each.id)} />`
  return html`<div class="stack">
    <${Pager} of=${found} label="Pages of turns" />
    <ol ref=${list} class="stack" aria-label="Turns">${found.turns.map(turn)}</ol>
    <${Pager} of=${found} label="Pages of turns, at the end" />
  </div>`
}

function Recalls({ state }) {
  const row = (recall) =>
    html`<${Recalled} recall=${recall}><a href=${hrefWith({ turn: recall.turn, page: null })}>Go to its turn</a><//>`
  return html`<${Loaded} state=${state}>
    ${(recalls) =>
      recalls.length
        ? html`<ul class="rows" aria-label="Recalled">${recalls.map(row)}</ul>`
        : html`<${Empty}>Nothing is on record. That record is kept for 60 days, and an imported session has none.<//>`}
  <//>`
}

export function SessionPage({ params }) {
  const { id, turn, page } = params
  const state = useData("session", { id, turn, page })
  const session = state.data?.session
  const recalls = useData(session && "session/recalls", { id, updated: session?.updated }, { isLive: false })
  const isWide = innerWidth > 1100
  return html`<${PageHead} title=${session?.title ?? "Session"} about=${session &&
    html`<${SessionMarks} session=${session} />`}>
      <a href=${href("sessions")}>All sessions</a>
      ${
        session &&
        html`<a class="button" href=${hrefWith({ turn: state.data.lastTurn, page: null })}>Latest turn</a>
        <${Button} class="danger"
          onClick=${() => purge("session", session.id, () => go(href("sessions"), { replace: true }))}>Purge…<//>`
      }
    <//>
    <${Loaded} state=${state}>
      ${(found) => html`<div class="with-aside">
        <div class="stack aside">
          <${Disclosure} class="card" summary="Handoff" isOpen=${isWide}>${() =>
            html`<${Handoff} session=${found.session} />`}<//>
          <${Disclosure} class="card" summary="Recalled into it${recalls.data ? ` (${recalls.data.length})` : ""}"
            isOpen=${isWide}>${() => html`<${Recalls} state=${recalls} />`}<//>
        </div>
        <${Turns} found=${found} recalls=${recalls.data ?? []} params=${params} />
      </div>`}
    <//>`
}
