// agent-memory plugin for OpenCode 1 and 2. `agent-memory install opencode` writes this file and overwrites edits.
// It only relays: tools, commands and every text come from a Python child, which exits when its stdin closes.
import { spawn } from "node:child_process"
import { appendFileSync, mkdirSync } from "node:fs"
import { dirname } from "node:path"
import { createInterface } from "node:readline"

const INSTALLED = {}
const WAIT_MS = { describe: 30_000, tool: 120_000, other: 10_000 }
const REST_MS = 60_000

function logFault(where, error) {
  try {
    mkdirSync(dirname(INSTALLED.faults), { recursive: true, mode: 0o700 })
    const fault = { time: Date.now() / 1000, where: `opencode plugin ${where}`, fault: error.message }
    appendFileSync(INSTALLED.faults, JSON.stringify(fault) + "\n", { mode: 0o600 })
  } catch {}
}

// A hook that throws fails the user's whole run.
const guarded = (where, hook) => async (...args) => {
  try {
    return await hook(...args)
  } catch (error) {
    if (!error.logged) logFault(where, error)
  }
}

function connect(directory) {
  let child
  let lastId = 0
  let restUntil = 0
  const lastContext = new Map()

  function start() {
    const [program, ...args] = INSTALLED.command
    const started = spawn(program, args, { cwd: directory, stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    const self = { process: started, waiting: new Map() }
    self.fail = (reason) => {
      if (child === self) child = undefined
      for (const settle of self.waiting.values()) settle({ lost: reason })
    }
    started.on("error", (error) => self.fail(`could not start (${error.code})`))
    started.on("close", (code, signal) => self.fail(`ended (${signal ?? code})`))
    started.stdin?.on("error", () => self.fail("stopped reading"))
    if (started.stdout) {
      createInterface({ input: started.stdout }).on("line", (line) => {
        try {
          const reply = JSON.parse(line)
          self.waiting.get(reply.id)?.(reply)
        } catch {}
      })
    }
    return self
  }

  function send(request) {
    if (Date.now() < restUntil) return { lost: "is not answering" }
    const self = (child ??= start())
    const id = ++lastId
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        // Left alone for a while, so that a child that hangs does not delay every request.
        restUntil = Date.now() + REST_MS
        self.fail("is not answering")
        self.process.kill("SIGKILL")
      }, WAIT_MS[request.op] ?? WAIT_MS.other)
      self.waiting.set(id, (reply) => {
        clearTimeout(timer)
        self.waiting.delete(id)
        resolve(reply)
      })
      self.process.stdin?.write(JSON.stringify({ id, ...request }) + "\n")
    })
  }

  async function ask(request) {
    let reply = await send(request)
    // A tool may have done its work before the child died, so it is never repeated.
    if (reply.lost && request.op !== "tool") reply = await send(request)
    if ("result" in reply) return reply.result
    const error = new Error(reply.error ?? `The memory process ${reply.lost}. Check whether the call took effect.`)
    if (reply.lost) logFault(request.op, { message: `the Python child ${reply.lost}` })
    throw Object.assign(error, { logged: true })
  }

  return {
    ask,
    describe: async () => (await guarded("start", ask)({ op: "describe" })) ?? { tools: [], commands: [] },
    // Through a fault the last text stands, which keeps the prompt cache.
    async context(session) {
      const context = await guarded("context", ask)({ op: "context", session })
      if (context) lastContext.set(session, context)
      return lastContext.get(session) ?? { system: "", notes: {} }
    },
    close: () => void child?.process.stdin?.end(),
  }
}

const expand = (command, text) => command.template.split("$ARGUMENTS").join(text).trim()

async function version1({ directory }) {
  const memory = connect(directory)
  const { tools, commands } = await memory.describe()
  const models = new Map()
  const define = ({ name, description, schema }) => ({
    description,
    args: schema.properties,
    execute: (args, { sessionID: session, agent }) =>
      memory.ask({ op: "tool", name, args, session, agent, ...models.get(session) }),
  })
  const hooks = {
    config(config) {
      const ours = commands.map(({ name, description, template }) => [name, { description, template }])
      config.command = { ...Object.fromEntries(ours), ...config.command }
    },
    // `args` alone would make every argument required.
    "tool.definition"({ toolID }, output) {
      const tool = tools.find(({ name }) => name === toolID)
      if (tool) output.jsonSchema = tool.schema
    },
    async "experimental.chat.system.transform"({ sessionID, model }, { system }) {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return
      models.set(sessionID, { model: model?.id, provider: model?.providerID })
      const { system: text } = await memory.context(sessionID)
      // Appended, because some providers reject a second system message.
      if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"))
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text)
      const text = await memory.ask({ op: "prompt", session: sessionID, text: typed.join("\n") })
      const id = `${parts.at(-1)?.id ?? "prt_" + message.id}m`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    },
    async "experimental.session.compacting"({ sessionID }, { context }) {
      const text = await memory.ask({ op: "compact", session: sessionID })
      if (text) context.push(text)
    },
    dispose: memory.close,
  }
  return {
    tool: Object.fromEntries(tools.map((tool) => [tool.name, define(tool)])),
    ...Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(name, hook)])),
  }
}

async function version2(host) {
  // Version 1 calls this too, with less in `host`.
  if (!host.session?.hook || !host.location) return
  const memory = connect(host.location.directory)
  const { tools, commands } = await memory.describe()
  const models = new Map()
  const on = (name, hook) => host.session.hook(name, guarded(name, hook))

  await host.tool.transform((draft) => {
    for (const { name, description, schema } of tools) {
      const execute = async (args, { sessionID: session, agent }) => ({
        content: await memory.ask({ op: "tool", name, args, session, agent, ...models.get(session) }),
      })
      draft.add({ name, description, input: schema, execute, options: { codemode: false } })
    }
  })
  await host.command?.transform((draft) => {
    for (const command of commands) {
      const execute = ({ prompt, sessionID, delivery }) =>
        host.session.prompt({ ...prompt, sessionID, delivery, text: expand(command, prompt.text) })
      draft.add({ name: command.name, description: command.description, execute })
    }
  })
  await on("prompt", async ({ sessionID, messageID, prompt }) => {
    // `opencode run` expands no commands, and puts quotes around an argument that has spaces.
    const [, , name, rest] = /^("?)\/([\w-]+)(?:\s+(.*?))?\1$/s.exec(prompt.text) ?? []
    const command = commands.find((each) => each.name === name)
    if (command) prompt.text = expand(command, rest ?? "")
    await memory.ask({ op: "prompt", session: sessionID, message: messageID, text: prompt.text })
  })
  async function addContext({ sessionID, model, system, messages }) {
    models.set(sessionID, { model: model?.id, provider: model?.providerID })
    const { system: text, notes } = await memory.context(sessionID)
    if (text) system.push({ type: "text", text })
    // An edit lasts for one request, so each note is added again, in the same place.
    for (const { id, content } of messages) if (notes[id]) content.push({ type: "text", text: `\n\n${notes[id]}` })
  }
  await on("context", addContext)
  await on("compaction", async (event) => {
    await addContext(event)
    const text = await memory.ask({ op: "compact", session: event.sessionID })
    if (text) event.system.push({ type: "text", text })
  })
  return memory.close
}

export default {
  id: "agent-memory",
  server: async (input) => (await guarded("start", version1)(input)) ?? {},
  setup: guarded("start", version2),
}
