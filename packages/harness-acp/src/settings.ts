import { type AcpAgent, ThreadkeepError } from "@threadkeep/contract";
import * as z from "zod";
import { type Connection, describeAgentError, isAgentError } from "./connection.ts";
import { lenient } from "./content.ts";

const choiceSchema = z.object({ value: z.string() });
const selectSchema = z.object({
  id: z.string(),
  category: lenient(z.string()),
  currentValue: z.string(),
  options: z.array(z.union([choiceSchema, z.object({ options: z.array(choiceSchema) })])),
});

/** Responses and updates tell of the mode and the model in any of these ways. */
const reportSchema = z.object({
  modes: lenient(
    z.object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string() })) }),
  ),
  models: lenient(
    z.object({ currentModelId: z.string(), availableModels: z.array(z.object({ modelId: z.string() })) }),
  ),
  configOptions: lenient(z.array(lenient(selectSchema))),
  currentModeId: lenient(z.string()),
});

/** Each setting's config option, by its category or its id. Codex plans in a mode beside its other one. */
const OPTIONS = {
  mode: "mode",
  model: "model",
  effort: "thought_level",
  collaboration: "collaboration_mode",
};
type Name = keyof typeof OPTIONS;

interface Setting {
  current?: string;
  choices: string[];
  /** Set if the agent offers it as a config option, whose answer says what it took. */
  configId?: string;
  reports: number;
}

export type Settings = ReturnType<typeof createSettings>;

/** Follows a session's mode, model and effort, and sets them. */
export function createSettings(agent: AcpAgent) {
  const settings: Record<Name, Setting> = {
    mode: { choices: [], reports: 0 },
    model: { choices: [], reports: 0 },
    effort: { choices: [], reports: 0 },
    collaboration: { choices: [], reports: 0 },
  };

  let beforePlan: string | undefined;

  function record(name: Name, change: Partial<Setting>) {
    Object.assign(settings[name], change).reports++;
  }

  function observe(report: unknown) {
    const { modes, models, configOptions = [], currentModeId } = reportSchema.safeParse(report).data ?? {};
    if (modes)
      record("mode", { current: modes.currentModeId, choices: modes.availableModes.map(({ id }) => id) });
    if (models) {
      const choices = models.availableModels.map(({ modelId }) => modelId);
      record("model", { current: models.currentModelId, choices });
    }
    if (currentModeId !== undefined) record("mode", { current: currentModeId });
    for (const name of Object.keys(OPTIONS) as Name[]) {
      const option = configOptions.find((option) => (option?.category ?? option?.id) === OPTIONS[name]);
      if (!option) continue;
      const choices = option.options.flatMap((item) => ("value" in item ? [item] : item.options));
      record(name, {
        configId: option.id,
        current: option.currentValue,
        choices: choices.map(({ value }) => value),
      });
    }
  }

  function refusal(name: Name, value: string, cause: string) {
    const { choices } = settings[name];
    const message = `The harness "${agent.id}" did not take the ${name} "${value}": ${cause}.`;
    const hint =
      choices.length > 0 ? `It offers: ${choices.slice(0, 40).join(", ")}.` : `Leave the ${name} out.`;
    return new ThreadkeepError("agent_failed", message, { hint });
  }

  /** Throws unless the agent has this value afterwards. */
  async function set(connection: Connection, sessionId: string, name: Name, value: string | undefined) {
    const { current, choices, configId, reports } = settings[name];
    if (value === undefined || value === current) return;
    const listed = choices.includes(value);
    if (name === "mode" && choices.length > 0 && !listed) throw refusal(name, value, "it has no such mode");
    if (name === "effort" && !listed) throw refusal(name, value, "its model has no such level");
    try {
      observe(
        await (configId === undefined
          ? connection.request(`session/set_${name}`, { sessionId, [`${name}Id`]: value })
          : connection.request("session/set_config_option", { sessionId, configId, value })),
      );
    } catch (error) {
      throw isAgentError(error) ? refusal(name, value, describeAgentError(error)) : error;
    }
    const after = settings[name];
    if (after.reports === reports) after.current = value;
    // A model that is not listed may be another name for one that is. Claude Code refuses those that are not.
    const alias = name === "model" && !listed && (after.current !== current || agent.dialect === "claude");
    if (after.current !== value && !alias) throw refusal(name, value, `it is still "${after.current}"`);
  }

  /** Puts the agent in its usual mode, or in the one in which it plans. */
  async function setMode(
    connection: Connection,
    sessionId: string,
    usual: string | undefined,
    plans: boolean,
  ) {
    const hasOwnSwitch = settings.collaboration.choices.includes("plan");
    if (plans && !hasOwnSwitch && !settings.mode.choices.includes("plan"))
      throw refusal("mode", "plan", "it has no such mode");
    const before = settings.mode.current;
    if (before !== "plan") beforePlan = before;
    const back = usual ?? (before === "plan" ? beforePlan : undefined);
    await set(connection, sessionId, "mode", plans && !hasOwnSwitch ? "plan" : back);
    if (hasOwnSwitch) await set(connection, sessionId, "collaboration", plans ? "plan" : "default");
  }

  return { observe, set, setMode, mode: () => settings.mode.current };
}
