// What floats over the page, and so moves nothing: trouble with the server, and the outcome of the last action.
import { outcome } from "../lib/actions.js"
import { href } from "../lib/address.js"
import { connection } from "../lib/api.js"
import { refresh } from "../lib/data.js"
import { html, useEffect, useState } from "../lib/preact.js"
import { setToken, token } from "../lib/token.js"
import { Button, Message, Warnings } from "./basics.js"
import { Input } from "./fields.js"

const SHOWN_MS = 6000

export function SignIn({ hasFocus }) {
  const [text, setText] = useState("")
  const [wasRefused, setRefused] = useState(false)
  async function onSubmit(event) {
    event.preventDefault()
    setToken(text)
    setText("")
    await refresh()
    setRefused(connection.value === "signed-out")
  }
  const request = token()
    ? "The server has a new token. Nothing that you typed is lost."
    : "Enter the token that the server printed when it started."
  return html`<form class="card stack" aria-label="Sign in" onSubmit=${onSubmit}>
    <p role="alert">${wasRefused ? "That token is not this server's." : request}</p>
    <${Input} label="Token" type="password" required hasFocus=${hasFocus} value=${text} onChange=${setText} />
    <div class="actions"><button class="primary">Sign in</button></div>
  </form>`
}

function Outcome({ done }) {
  const { text, warnings = [], changes = [], undo, isError } = done
  useEffect(() => {
    if (undo || isError || warnings.length || changes.length || text.includes("\n")) return
    const timer = setTimeout(() => outcome.set(null), SHOWN_MS)
    return () => clearTimeout(timer)
  }, [done])
  return html`<div class="card stack toast ${isError ? "failed" : ""}">
    <div class="row">
      <p class="lines"><${Message} text=${text} /></p>
      <div class="actions">
        ${undo && html`<${Button} onClick=${undo}>Undo<//>`}
        ${changes.length > 1 && html`<a class="button" href=${href("history")}>Review or undo</a>`}
        <button type="button" class="link" onClick=${() => outcome.set(null)}>Close</button>
      </div>
    </div>
    <${Warnings} list=${warnings} />
  </div>`
}

export function Tray({ isSignedIn }) {
  const [state, done] = [connection.use(), outcome.use()]
  return html`<section class="tray" aria-label="Messages">
    <div role="status">${done && html`<${Outcome} done=${done} />`}</div>
    ${
      state === "down" &&
      html`<p class="card toast failed" role="alert">The server does not answer. Start it again with <code>agent-memory
        view</code>, and this page carries on.</p>`
    }
    ${state === "signed-out" && isSignedIn && html`<${SignIn} />`}
  </section>`
}
