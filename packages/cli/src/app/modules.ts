import type {
  AcpAgent,
  AcpBridge,
  ClientSetups,
  Engine,
  Environment,
  Harness,
  HarnessInstallation,
  HarnessRegistry,
  HttpClient,
  HttpServer,
  InstalledHarnesses,
  McpBridge,
  Store,
} from "@threadkeep/contract";
import type { HandsProviders } from "@threadkeep/contract/hands";
import type { PreparedPlan, WorkRuns } from "@threadkeep/contract/work";

type Exchange = { message: string; says: string };

/** A harness, and the messages that make it reply, ask and hang. */
interface CheckSettings {
  create(): Harness;
  env: Record<string, string>;
  reply: Exchange;
  approval?: { message: string; creates: string };
  hang?: Exchange;
}

interface WorkFiles {
  planWork(options: { file: string; cwd: string; env: Environment }): Promise<PreparedPlan>;
  runIdOf(options: { file: string; cwd: string }): Promise<string>;
}

/**
 * The packages that the command line is made of. Each is loaded only by a command that needs it.
 * @example { engine: () => import("@threadkeep/engine"), … }
 */
export interface Modules {
  engine(): Promise<Engine>;
  fileStore(): Promise<{ createFileStore(options: { dir: string }): Store }>;
  gitStore(): Promise<{
    createGitStore(options: { repository: string; remote?: string; prefix?: string }): Store;
  }>;
  postgresStore(): Promise<{ createPostgresStore(options: { url: string; leaseMs?: number }): Store }>;
  httpServer(): Promise<HttpServer>;
  httpClient(): Promise<HttpClient>;
  registry(): Promise<HarnessRegistry>;
  clientSetups(): Promise<ClientSetups>;
  mcpBridge(): Promise<McpBridge>;
  acpBridge(): Promise<AcpBridge>;
  installed(): Promise<InstalledHarnesses>;
  installation(): Promise<HarnessInstallation>;
  testkit(): Promise<{ harnessSuite(settings: CheckSettings): { name: string; run(): Promise<void> }[] }>;
  hands(): Promise<HandsProviders>;
  acp(): Promise<{ acpHarness(agent: AcpAgent): Harness; prestartSupervisor(): () => void }>;
  shell(): Promise<{ shellHarness(): Harness }>;
  model(): Promise<{ modelHarness(options: { env: Environment }): Harness }>;
  work(): Promise<WorkRuns & WorkFiles>;
}
