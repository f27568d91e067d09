// Import a file, and export memory to one.
import { act } from "../lib/actions.js"
import { post, send } from "../lib/api.js"
import { ask } from "../lib/dialog.js"
import { scopeChoices } from "../lib/items.js"
import { html, useRef, useState } from "../lib/preact.js"
import { Button, Warnings } from "../parts/basics.js"
import { Checkbox, Select } from "../parts/fields.js"

const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result.split(",").at(-1)),
      onerror: () => reject(reader.error),
    })
    reader.readAsDataURL(file)
  })

export function Import({ scopes, maxBytes }) {
  const [scope, setScope] = useState("")
  const input = useRef()
  async function importFile() {
    const [file] = input.current.files
    if (!file) throw new Error("Choose a file first.")
    if (file.size > maxBytes)
      throw new Error("That file is too large to send. Run `agent-memory import` with its path.")
    const upload = { name: file.name, content: await base64Of(file), scope: scope || null }
    const preview = await post("import", { ...upload, dryRun: true })
    const body = html`<p class="lines">${preview.text}</p><${Warnings} list=${preview.warnings} />`
    if (await ask({ title: `Import ${file.name}?`, body, confirm: !preview.isEmpty && "Import" }))
      await act("import", { ...upload, dryRun: false })
  }
  return html`<section class="card stack">
    <h2>Import</h2>
    <p>A transcript, an instruction file, another tool's export or an archive. Nothing is overwritten. For a folder or a
      large file, run <code>agent-memory import</code>.</p>
    <div class="filters">
      <label class="field wide">File to import<input ref=${input} type="file" /></label>
      <${Select} label="For" choices=${{ "": "Automatic", ...scopeChoices(scopes) }} value=${scope}
        onChange=${setScope} />
    </div>
    <div class="actions"><${Button} onClick=${importFile}>Import…<//></div>
  </section>`
}

async function writeAgentsFile() {
  const body = html`<p>This writes the project's blocks into a marked section of <code>AGENTS.md</code>. The rest of
    that file stays as it is.</p>`
  if (await ask({ title: "Write to AGENTS.md?", body, confirm: "Write" })) await act("export/markdown", {})
}

export function Export() {
  const [sessions, setSessions] = useState(true)
  async function download() {
    const response = await send("export", { sessions }, {})
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(await response.blob()),
      download: response.headers.get("X-File-Name"),
    })
    link.click()
    URL.revokeObjectURL(link.href)
  }
  return html`<section class="card stack">
    <h2>Export</h2>
    <p>One archive with your memory of every project, which an import restores.</p>
    <${Checkbox} label="With sessions" value=${sessions} onChange=${setSessions} />
    <div class="actions"><${Button} onClick=${download}>Download the archive<//>
      <${Button} onClick=${writeAgentsFile}>Write blocks to AGENTS.md…<//></div>
  </section>`
}
