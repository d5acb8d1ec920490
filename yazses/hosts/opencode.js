// This plugin was written by `yazses connect`, and `yazses connect opencode --remove` deletes it.
// It passes opencode's events to YazSes in the form that other agents' hooks have.
import { spawn } from "node:child_process"

const YAZSES = "yazses"

// This resolves to the user's spoken answer, or to nothing. It never fails.
const report = (event) =>
  new Promise((resolve) => {
    const hook = spawn(YAZSES, ["hook", "opencode"], { stdio: ["pipe", "pipe", "ignore"] })
    const printed = []
    hook.stdout.on("data", (chunk) => printed.push(chunk))
    hook.stdin.on("error", () => {})
    hook.on("error", () => resolve("{}"))
    hook.on("close", () => resolve(Buffer.concat(printed).toString() || "{}"))
    hook.stdin.end(JSON.stringify(event))
    hook.unref()
  }).then(JSON.parse)

export const YazSes = async ({ client, directory }) => {
  const busy = new Set()
  let started = Promise.resolve()
  const tell = (name, id, more) =>
    report({ hook_event_name: name, session_id: id, cwd: directory, ...more })
  const isSubagent = async (id) => (await client.session.get({ path: { id } })).data.parentID

  const start = async (id) => (await isSubagent(id)) || tell("UserPromptSubmit", id)

  const finish = async (id) => {
    if (await isSubagent(id)) return
    const [last] = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data
    if (last.info.role !== "assistant" || last.info.error?.name === "MessageAbortedError") return
    const texts = last.parts.filter((part) => part.type === "text").map((part) => part.text)
    const { reply } = await tell("Stop", id, { last_assistant_message: texts.join("\n\n") })
    if (!reply) return
    const { agent, providerID, modelID } = last.info
    const body = { agent, model: { providerID, modelID }, parts: [{ type: "text", text: reply }] }
    await client.session.promptAsync({ path: { id }, body })
  }

  const ask = async ({ id: permissionID, sessionID: id, permission, patterns, metadata }) => {
    const tool_input = { pattern: patterns.join(" "), ...metadata }
    const { allowed } = await tell("PermissionRequest", id, { tool_name: permission, tool_input })
    if (typeof allowed !== "boolean") return
    const body = { response: allowed ? "once" : "reject" }
    await client.postSessionIdPermissionsPermissionId({ path: { id, permissionID }, body })
  }

  // No handler waits for YazSes, but a turn's start is always reported before what follows it.
  const next = (step) => started.then(step).catch(() => {})
  return {
    // A spoken question must not wait behind a silent prompt. The user's own rule for it wins.
    config: async (config) => {
      const rules = typeof config.permission === "string" ? { "*": config.permission } : config.permission
      config.permission = { ...rules, yazses_ask_human: rules?.yazses_ask_human ?? "allow" }
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (type === "session.status" && properties.status.type === "busy" && !busy.has(id)) {
        busy.add(id)
        started = next(() => start(id))
      } else if (type === "session.idle" && busy.delete(id)) {
        next(() => finish(id))
      } else if (type === "permission.asked") {
        next(() => ask(properties))
      }
    },
  }
}
