// Load what a page shows, and keep it up to date without moving what is being read.
import { request } from "./api.js"
import { holdPlace } from "./place.js"
import { useLayoutEffect, useRef, useState } from "./preact.js"

const loaders = new Set()

// Loads everything on the page again, and shows it at once. Call it after the user has changed something.
export const refresh = () => Promise.all([...loaders].map((load) => load()))

// Returns `data`, or else the `error` with which the server refused. Both are missing until the first answer, and
// without a `path`. When the query changes, the old data stays until the new has come. `lastData` also stays through an
// error.
//
// `isLive`: ask again every `pollMs`. Without it, that happens only while the server cannot be reached.
// `keyOf`: names an item of `data.items`. An update that adds, removes or reorders items then waits, and `showUpdate`
// is returned to show it.
// `body`: makes it a POST, for a request that only reads.
export function useData(path, query = {}, { isLive = true, pollMs = 2000, keyOf, body } = {}) {
  const [state, setState] = useState({})
  const lastData = useRef()
  const returnToPlace = useRef()
  useLayoutEffect(() => {
    returnToPlace.current?.()
    returnToPlace.current = null
  }, [state])

  useLayoutEffect(() => {
    if (!path) return setState({})
    const textOf = ({ data, error }) => JSON.stringify([data, error?.message])
    const orderOf = ({ data }) => JSON.stringify(data.items.map(keyOf))
    let shown, timer, running
    let isWaiting = false

    function show(next) {
      if (shown && !isWaiting && textOf(next) === textOf(shown)) return
      returnToPlace.current = holdPlace()
      shown = next
      isWaiting = false
      setState(next)
    }

    async function load({ isPoll = false } = {}) {
      clearTimeout(timer)
      running?.abort()
      const { signal } = (running = new AbortController())
      const next = await request(path, query, body, signal).then(
        (data) => ({ data }),
        (error) => ({ error }),
      )
      if (signal.aborted) return
      if (isLive || next.error?.isConnection) timer = setTimeout(poll, pollMs)
      if (next.error?.isConnection) return
      if (isPoll && keyOf && shown?.data?.items.length && next.data && orderOf(next) !== orderOf(shown)) {
        if (!isWaiting) setState({ ...shown, showUpdate: load })
        isWaiting = true
      } else show(next)
    }

    function poll() {
      if (document.hidden) timer = setTimeout(poll, pollMs)
      else load({ isPoll: true })
    }

    loaders.add(load)
    load()
    return () => {
      loaders.delete(load)
      running.abort()
      clearTimeout(timer)
    }
  }, [JSON.stringify([path, query, body])])
  if (!state.error) lastData.current = state.data
  return { ...state, lastData: lastData.current }
}
