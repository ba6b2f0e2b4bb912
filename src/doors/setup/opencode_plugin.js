// Written by `worklog init`; `worklog uninstall` removes it. It hands OpenCode's events to `worklog hook`.
import { execFile } from "node:child_process";

const program = "WORKLOG_PROGRAM";
const fileTools = ["read", "edit", "write", "multiedit", "patch", "apply_patch"];

/** @param {{directory: string}} project */
export const Worklog = async ({ directory }) => {
  /** @type {Map<string, {briefing?: string, reminder?: string, model?: string}>} */
  const sessions = new Map();
  const stateOf = (/** @type {string} */ id) => {
    const state = sessions.get(id) ?? {};
    sessions.set(id, state);
    return state;
  };

  /** @type {(event: string, session: string, more?: object) => Promise<any>} */
  const hook = (event, session, more) =>
    new Promise((resolve) => {
      const child = execFile(program, ["hook", "--client", "opencode"], { timeout: 10000 }, (error, output) =>
        resolve(error || !output ? {} : JSON.parse(output)),
      );
      child.stdin?.on("error", () => resolve({}));
      const { model } = stateOf(session);
      child.stdin?.end(JSON.stringify({ hook_event_name: event, session_id: session, cwd: directory, model, ...more }));
    });

  /** @type {Record<string, (input: any, output: any) => Promise<void>>} */
  const handlers = {
    // The system text is built anew for each request, so the briefing is kept and given every time.
    "experimental.chat.system.transform": async ({ sessionID, model }, { system }) => {
      if (!sessionID) return;
      const state = stateOf(sessionID);
      state.model = model?.id;
      state.briefing ??= (await hook("SessionStart", sessionID)).hookSpecificOutput?.additionalContext ?? "";
      system.push(...[state.briefing, state.reminder].filter(Boolean));
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!tool.startsWith("worklog_")) return;
      const answer = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      Object.assign(args, answer.hookSpecificOutput?.updatedInput);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!fileTools.includes(tool)) return;
      const answer = await hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.hookSpecificOutput) result.output += `\n\n${answer.hookSpecificOutput.additionalContext}`;
    },
    // A plugin cannot hold a turn open, so the reminder goes with the next one.
    event: async ({ event: { type, properties } }) => {
      const session = properties?.sessionID;
      if (type === "session.compacted") stateOf(session).briefing = undefined;
      if (type === "session.idle") stateOf(session).reminder = (await hook("Stop", session)).reason;
    },
  };
  return handlers;
};
