// Requests to the server, with the token and the project that the address names.
import { address, queryString } from "./address.js"
import { shared } from "./preact.js"
import { token } from "./token.js"

// How the last request went: "ok", "down", or "signed-out".
export const connection = shared("ok")

const TROUBLE = {
  down: "The server does not answer. Start it again with `agent-memory view`.",
  "signed-out": "The server needs its current token. Enter it, and try again.",
}

function lostConnection(state) {
  connection.set(state)
  return Object.assign(new Error(TROUBLE[state]), { isConnection: true, state })
}

// Returns the response. A refusal is thrown as an error with its `status`, and with the fields of its body.
export async function send(path, query, body, signal) {
  const options = {
    signal,
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token()}` },
    body: body && JSON.stringify(body),
  }
  const url = `api/view/${path}${queryString({ project: address.value.params.project, ...query })}`
  const response = await fetch(url, options).catch((error) => {
    throw signal?.aborted ? error : lostConnection("down")
  })
  if (response.status === 401) throw lostConnection("signed-out")
  connection.set("ok")
  if (response.ok) return response
  const details = await response.json().catch(() => ({ error: `The server answered with status ${response.status}.` }))
  throw Object.assign(new Error(details.error), details, { status: response.status })
}

export const request = async (...args) => (await send(...args)).json()
export const get = (path, query) => request(path, query)
export const post = (path, body) => request(path, {}, body)
