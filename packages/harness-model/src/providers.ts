import { type Environment, ThreadkeepError } from "@threadkeep/contract";
import type { LanguageModel } from "ai";

export type Model = Exclude<LanguageModel, string>;

const providers: Record<string, (name: string, env: Environment) => Promise<Model>> = {
  async anthropic(name, env) {
    const apiKey = required(env, "ANTHROPIC_API_KEY");
    // Anthropic's own clients take this address without the version, and the AI SDK takes it with.
    const root = address(env, "ANTHROPIC_BASE_URL", "https://api.anthropic.com");
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic({ apiKey, baseURL: root.replace(/(\/v1)?\/*$/, "/v1") })(name);
  },
  async openai(name, env) {
    const apiKey = required(env, "OPENAI_API_KEY");
    const baseURL = address(env, "OPENAI_BASE_URL", "https://api.openai.com/v1");
    const { createOpenAI } = await import("@ai-sdk/openai");
    return createOpenAI({ apiKey, baseURL })(name);
  },
  async compatible(name, env) {
    const apiKey = env.OPENAI_COMPATIBLE_API_KEY?.trim();
    const baseURL = address(env, "OPENAI_COMPATIBLE_BASE_URL");
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    return createOpenAICompatible({ name: "compatible", apiKey, baseURL, includeUsage: true })(name);
  },
};

/** The model that `provider/name` stands for. Only that provider's package is loaded. */
export async function loadModel(given: LanguageModel | undefined, env: Environment): Promise<Model> {
  if (typeof given === "object") return given;
  // The SDK announces its warnings on stdout, where a command's JSON goes.
  globalThis.AI_SDK_LOG_WARNINGS ??= false;
  const [, provider = "", name = ""] = /^([^/]+)\/(.+)$/.exec(given ?? "") ?? [];
  const load = new Map(Object.entries(providers)).get(provider.toLowerCase());
  if (load) return load(name, env);
  const problem = given ? `${JSON.stringify(given)} names no known provider.` : "No model is named.";
  throw new ThreadkeepError("invalid", problem, {
    hint: "Send the message again with --model anthropic/NAME, openai/NAME or compatible/NAME.",
  });
}

function required(env: Environment, name: string, fallback?: string): string {
  const value = env[name]?.trim() || fallback;
  if (value) return value;
  throw new ThreadkeepError("agent_login_required", `${name} is not set.`, {
    hint: "Set it where the runner runs, then resume.",
  });
}

function address(env: Environment, name: string, fallback?: string): string {
  const value = required(env, name, fallback);
  if (/^https?:\/\//i.test(value) && URL.canParse(value)) return value;
  throw new ThreadkeepError("agent_login_required", `${name} is not an address.`, {
    hint: "Give one that begins with https:// or http://, then resume.",
  });
}
