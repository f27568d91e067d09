// agent-memory plugin for OpenCode 1 and 2. `agent-memory install opencode` writes this file and overwrites edits.
// It only relays: tools, commands and every text come from a Python child, which exits when its stdin closes.
import { spawn } from "node:child_process"
import { appendFileSync, existsSync, mkdirSync } from "node:fs"
import { dirname } from "node:path"
import { createInterface } from "node:readline"

const INSTALLED = {}
const WAIT_MS = { describe: 30_000, tool: 120_000, other: 10_000 }
const REST_MS = 60_000
// A project's copy gives way to the user's.
const isSpare = Boolean(INSTALLED.unless && existsSync(INSTALLED.unless))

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
  const parents = new Map()
  const replies = new Map()
  const rules = new Map()
  const open = new Set()
  const underWay = new Set()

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

  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session)) : session)

  async function ask({ session, ...rest }) {
    const request = { ...rest, session: rootOf(session), subagent: parents.has(session) ? session : undefined }
    let reply = await send(request)
    // A tool may have done its work before the child died, so it is never repeated.
    if (reply.lost && request.op !== "tool") reply = await send(request)
    if ("result" in reply) return reply.result
    const error = new Error(reply.error ?? `The memory process ${reply.lost}. Check whether the call took effect.`)
    if (reply.lost) logFault(request.op, { message: `the Python child ${reply.lost}` })
    throw Object.assign(error, { logged: true })
  }

  // Events go in the shape of Claude Code's hooks.
  function tell(session, name, fields) {
    const told = guarded(name, ask)({ op: "event", session, event: { hook_event_name: name, ...fields } })
    underWay.add(told)
    return told.finally(() => underWay.delete(told))
  }

  return {
    ask,
    tell,
    // Not guarded: to throw is the only way to stop a call.
    async check(session, fields) {
      const reply = await tell(session, "PreToolUse", fields)
      if (reply?.verdict) throw new Error(reply.reason)
      if (reply?.context) rules.set(fields.tool_use_id, reply.context)
    },
    // The text to add to a call's result: its rules' reminders, and any fix for a command's error.
    async finished(session, fields) {
      const reminders = rules.get(fields.tool_use_id)
      rules.delete(fields.tool_use_id)
      const told = tell(session, "PostToolUse", fields)
      // Only a command waits for the reply.
      const reply = fields.tool_input?.command ? await told : undefined
      return [reminders, reply?.context].filter(Boolean).join("\n\n")
    },
    started(session, parent, agent) {
      parent ? parents.set(session, parent) : open.add(session)
      return parent ? tell(session, "SubagentStart", { agent_type: agent }) : tell(session, "SessionStart")
    },
    said: (session, text) => text?.trim() && replies.set(session, text),
    stopped(session) {
      const fields = { last_assistant_message: replies.get(session), timestamp: Date.now() }
      replies.delete(session)
      open.add(rootOf(session))
      return tell(session, parents.has(session) ? "SubagentStop" : "Stop", fields)
    },
    describe: async () => (await guarded("start", ask)({ op: "describe" })) ?? { tools: [], commands: [] },
    // Through a fault the last text stands, which keeps the prompt cache.
    async context(session) {
      const context = await guarded("context", ask)({ op: "context", session })
      if (context) lastContext.set(session, context)
      return lastContext.get(session) ?? { system: "", notes: {} }
    },
    async close() {
      // The host does not wait for its event handlers.
      if (child) for (const session of open) tell(session, "SessionEnd")
      await Promise.allSettled(underWay)
      child?.process.stdin?.end()
    },
  }
}

const expand = (command, text) => command.template.split("$ARGUMENTS").join(text).trim()

const asPart = (part) => (typeof part === "string" ? { type: "text", text: part } : part)
const call = (tool_name, tool_use_id, tool_input) => ({ tool_name, tool_use_id, tool_input })

async function version1({ directory }) {
  if (isSpare) return
  const memory = connect(directory)
  const { tools, commands } = await memory.describe()
  const models = new Map()
  const define = ({ name, description, schema }) => ({
    description,
    args: schema.properties,
    execute: (args, { sessionID: session, agent }) =>
      memory.ask({ op: "tool", name, args, session, agent, ...models.get(session) }),
  })
  const roles = new Map()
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
      const text = await memory.ask({ op: "prompt", session: sessionID, message: message.id, text: typed.join("\n") })
      const id = `${parts.at(-1)?.id ?? "prt_" + message.id}m`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    },
    async "experimental.session.compacting"({ sessionID }, { context }) {
      const text = await memory.ask({ op: "compact", session: sessionID })
      if (text) context.push(text)
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const { output, content, metadata } = result
      const tool_response = { output, content, exit: metadata?.exit }
      const text = await memory.finished(sessionID, { ...call(tool, callID, args), tool_response })
      if (text && Array.isArray(content)) result.content = [...content, { type: "text", text }]
      else if (text) result.output = `${output ?? ""}\n\n${text}`
    },
    event({ event: { type, properties } }) {
      const { sessionID, info, part } = properties ?? {}
      if (type === "session.created") memory.started(info.id, info.parentID, info.agent)
      if (type === "session.idle") memory.stopped(sessionID)
      if (type === "permission.asked") memory.tell(sessionID, "Notification", { message: `Asks: ${properties.permission}` })
      if (type === "message.updated" && info.role === "assistant") {
        info.time?.completed ? roles.delete(info.id) : roles.set(info.id, info.summary ? "summary" : "reply")
      }
      if (type !== "message.part.updated") return
      const role = part.type === "text" && roles.get(part.messageID)
      if (role === "reply") memory.said(part.sessionID, part.text)
      if (role === "summary" && part.time?.end) memory.tell(part.sessionID, "PostCompact", { compact_summary: part.text })
      // A tool that throws skips its `after` hook.
      if (part.type === "tool" && part.state.status === "error") {
        const { input, error } = part.state
        memory.tell(part.sessionID, "PostToolUseFailure", { ...call(part.tool, part.callID, input), error })
      }
    },
    dispose: memory.close,
  }
  return {
    tool: Object.fromEntries(tools.map((tool) => [tool.name, define(tool)])),
    "tool.execute.before": ({ tool, sessionID, callID }, { args }) => memory.check(sessionID, call(tool, callID, args)),
    ...Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(name, hook)])),
  }
}

async function version2(host) {
  // Version 1 calls this too, with less in `host`.
  if (!host.session?.hook || !host.location || isSpare) return
  const memory = connect(host.location.directory)
  const { tools, commands } = await memory.describe()
  const models = new Map()
  const ours = new Set()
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
    // The event for a new session can come after its first prompt.
    if (!ours.has(sessionID)) {
      ours.add(sessionID)
      const info = await guarded("session", () => host.session.get({ sessionID }))()
      memory.started(sessionID, info?.parentID, info?.agent)
    }
    await memory.ask({ op: "prompt", session: sessionID, message: messageID, text: prompt.text, repeat: true })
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
  await host.tool.hook("execute.before", ({ tool, sessionID, id, input }) => memory.check(sessionID, call(tool, id, input)))
  const afterTool = guarded("execute.after", async (event) => {
    const { tool, sessionID, id, input, status, result, error } = event
    const tool_response = { content: result?.content, exit: result?.metadata?.exit }
    const text = await memory.finished(sessionID, { ...call(tool, id, input), status, error: error?.message, tool_response })
    if (text && result) event.result = { ...result, content: [result.content ?? [], { type: "text", text }].flat().map(asPart) }
  })
  await host.tool.hook("execute.after", afterTool)

  const onEvent = guarded("event", ({ type, data }) => {
    // One service may run every project.
    if (!ours.has(data?.sessionID)) return
    if (type === "session.text.ended") memory.said(data.sessionID, data.text)
    if (type === "session.compaction.ended") memory.tell(data.sessionID, "PostCompact", { compact_summary: data.text })
    if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) memory.stopped(data.sessionID)
  })
  const listening = new AbortController()
  guarded("events", async () => {
    for await (const event of host.event.subscribe({ signal: listening.signal })) await onEvent(event)
  })()
  return () => (listening.abort(), memory.close())
}

export default {
  id: "agent-memory",
  server: async (input) => (await guarded("start", version1)(input)) ?? {},
  setup: guarded("start", version2),
}
