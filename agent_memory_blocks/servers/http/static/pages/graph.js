// Relations drawn as a graph. Each name links to the graph around it.
import { hrefWith } from "../lib/address.js"
import { html, useEffect, useMemo, useState } from "../lib/preact.js"

const MAX_LABEL_CHARS = 28
const NODE_HEIGHT = 30
const measuring = Object.assign(document.createElement("canvas").getContext("2d"), {
  font: "13px system-ui, sans-serif",
})

function label(text, padding) {
  const characters = [...text]
  const shown = characters.length > MAX_LABEL_CHARS ? `${characters.slice(0, MAX_LABEL_CHARS).join("")}…` : text
  return { text, shown, width: measuring.measureText(shown).width + padding }
}

function layOut(dagre, relations) {
  const graph = new dagre.Graph({ multigraph: true }).setGraph({
    rankdir: "LR",
    nodesep: 14,
    edgesep: 10,
    ranksep: 40,
    marginx: 8,
    marginy: 8,
  })
  // The library keeps nodes in plain objects, so a name such as `constructor` needs a prefix.
  function nodeOf(key, name) {
    graph.setNode(`name ${key}`, { key, ...label(name, 24), height: NODE_HEIGHT })
    return `name ${key}`
  }
  relations.forEach((relation, index) => {
    const edge = { ...label(relation.predicate, 8), height: 16, labelpos: "c", isTeam: relation.scope === "team" }
    graph.setEdge(nodeOf(relation.from, relation.subject), nodeOf(relation.to, relation.object), edge, String(index))
  })
  dagre.layout(graph)
  return {
    ...graph.graph(),
    nodes: graph.nodes().map((id) => graph.node(id)),
    edges: graph.edges().map((id) => graph.edge(id)),
  }
}

const Edge = ({ edge: { points, x, y, shown, isTeam } }) => html`<g class="edge ${isTeam ? "team" : ""}">
  <polyline points=${points.map((point) => `${point.x},${point.y}`).join(" ")} marker-end="url(#arrow)" />
  <text x=${x} y=${y}>${shown}</text>
</g>`

const Node = ({
  node: { x, y, width, height, text, shown },
  isStart,
}) => html`<a href=${hrefWith({ start: text, page: null })} class="node ${isStart ? "start" : ""}" aria-label=${text}>
  <rect x=${x - width / 2} y=${y - height / 2} width=${width} height=${height} rx="8" />
  <text x=${x} y=${y}>${shown}</text>
</a>`

export function Graph({ relations, start }) {
  // The layout library is larger than all the rest, and few pages need it.
  const [dagre, setDagre] = useState(null)
  useEffect(() => void import("../vendor/dagre.js").then(setDagre), [])
  const layout = useMemo(() => dagre && layOut(dagre, relations), [dagre, relations])
  if (!layout) return html`<p class="empty loading">Drawing…</p>`
  const isWider = layout.width > document.querySelector("main").clientWidth
  return html`${isWider && html`<p class="meta">Scroll the graph sideways to see all of it.</p>`}
  <div class="card graph">
    <svg width=${layout.width} height=${layout.height} role="group" aria-label="Graph of relations">
      <defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
        <path d="M0 0 8 4 0 8z" /></marker></defs>
      ${layout.edges.map((edge) => html`<${Edge} edge=${edge} />`)}
      ${layout.nodes.map((node) => html`<${Node} key=${node.key} node=${node} isStart=${node.key === start} />`)}
    </svg>
  </div>`
}
