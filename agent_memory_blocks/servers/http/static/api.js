// Requests to the server, with the token and the chosen project.
export const session = sessionStorage

async function request(path, query = {}, body) {
  const given = Object.entries({ project: session.project, ...query }).filter(([, value]) => value)
  const response = await fetch(`api/view/${path}?${new URLSearchParams(given)}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${session.token ?? ""}` },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Start it again with: agent-memory view")
  })
  const answer = await response.json()
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status })
  return answer
}

export const get = (path, query) => request(path, query)
export const post = (path, body) => request(path, {}, body)
export const tool = (name, args) => post(`tools/${name}`, args)

// Runs `work` every two seconds, while the tab is visible, until `element` is removed from the page.
export function whileShown(element, work) {
  const timer = setInterval(() => {
    if (!element.isConnected) clearInterval(timer)
    else if (!document.hidden) work()
  }, 2000)
}
