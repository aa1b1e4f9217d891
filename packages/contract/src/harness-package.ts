import * as z from "zod";
import manifest from "../package.json" with { type: "json" };
import { acpAgentSchema } from "./acp-agent.ts";
import { clientSetupSchema } from "./client-setup.ts";
import { envNameSchema } from "./ids.ts";

/** What a package's `contract` range is held against. */
export const CONTRACT_VERSION: string = manifest.version;

export const harnessPackageSchema = acpAgentSchema
  .partial({ command: true })
  .extend({
    version: z.string().regex(/^\d+\.\d+\.\d+([-+][\w.+-]+)?$/, 'must be a version like "1.0.0"'),
    contract: z
      .string()
      .min(1)
      .describe('The versions of @threadkeep/contract that it works with, like "^1.0.0"'),
    module: z
      .string()
      .min(1)
      .optional()
      .describe("An ES module whose default export is a Harness, or a function that returns one"),
    tools: z
      .array(z.string().regex(/^[\w.+-]+$/, "must be a program's name"))
      .optional()
      .describe("Programs that must be on PATH"),
    requiredEnv: z
      .array(envNameSchema)
      .optional()
      .describe("Variables without which it is not ready. They are passed on, like `env`"),
    client: clientSetupSchema
      .omit({ id: true })
      .optional()
      .describe("How `threadkeep setup` registers with its agent"),
  })
  .refine(
    ({ command, module }) => (command === undefined) !== (module === undefined),
    "must have either a command or a module",
  );

/** A package's `threadkeep-harness.json`: an ACP command as data, or an adapter with its module. */
export type HarnessPackage = z.infer<typeof harnessPackageSchema>;
