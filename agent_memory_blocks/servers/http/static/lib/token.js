// The server's token. It is kept for all tabs, so that a bookmark opens, and an old tab gets the token of a new run.
const KEY = "agent-memory-token"
const PREFIX = "#token="

export const token = () => localStorage.getItem(KEY) ?? ""
export const forgetToken = () => localStorage.removeItem(KEY)

// Takes a token, or the whole link that the server printed.
export function setToken(text) {
  const given = text.includes(PREFIX) ? new URLSearchParams(text.split("#")[1]).get("token") : text
  localStorage.setItem(KEY, given.replace(/[^\x20-\x7e]/g, "").trim())
}

// Whether the address is the link with the token. If so, the token is taken from it.
export function takeTokenFromAddress() {
  const hasToken = location.hash.startsWith(PREFIX)
  if (hasToken) setToken(location.hash)
  return hasToken
}
